// What bundle.ts provides.

declare const VERSION: string;
/** The worker's script. */
declare const WORKER: string;
/** The content of each file of the sample, by its path. */
declare const SAMPLE: Record<string, string>;
/** The texts that a new one can start from, by their names. */
declare const STARTERS: Record<string, string>;
