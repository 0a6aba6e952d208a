// A small world, the same world after a fix, and the log of the crash that it fixes.

import type { Picked } from "../engine/calls";

export function sample(top: "Sample" | "Sample, fixed" | "output_log.txt"): Picked[] {
  const files = Object.entries(SAMPLE).filter(([path]) => path.split("/")[0] === top);
  return files.map(([path, text]) => ({ path, file: new Blob([text]) }));
}
