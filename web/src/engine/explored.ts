// What the page reads of `udonasm explore --format json`.

export interface Statement {
  program: string;
  method: string;
  line: number | null;
  text: string;
}

export interface Sighting {
  player: string;
  value: string | null;
  is_owner: boolean;
  statement: Statement | null;
}

export interface Finding {
  kind: string;
  summary: string;
  players: string[];
  lag: number;
  steps: { time: number; player: string; action: string }[];
  seen: Sighting[];
  also: string[];
  rests_on: string[];
}

export interface BehaviourCost {
  behaviours: string[];
  program: string;
  cost: number;
  methods: {
    method: string;
    cost: number;
    callers: Record<string, number>;
    statements: (Statement & { cost: number })[];
  }[];
}

export interface Frame {
  cost: number;
  behaviours: BehaviourCost[];
}

export interface Explored {
  behaviours: number;
  findings: Finding[];
  not_explored: { behaviour: string; reason: string; statement: Statement | null }[];
  programs: { program: string; reached: number; instructions: number }[];
  profile: {
    idle_frame: Frame;
    worst_frame: Frame;
    traffic: { behaviour: string; idle: number; busiest: number }[];
  };
  notes: string[];
}
