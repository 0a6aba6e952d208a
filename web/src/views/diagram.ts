// Arranges a scene's behaviours and wires as boxes and arrows.

import { Graph, layout } from "@dagrejs/dagre";
import type { Scene, Wire } from "../engine/calls";
import { counted, fileName, some } from "../words";

export interface Box {
  id: string;
  title: string;
  lines: { kind: "place" | "sync" | "network"; text: string }[];
  isControl: boolean;
  /** The behaviours that it stands for, or for a control those that it calls. */
  members: number[];
}

export interface Arrow {
  from: string;
  to: string;
  kind: Wire["kind"];
  names: string[];
}

interface Point {
  x: number;
  y: number;
}

export interface Diagram {
  width: number;
  height: number;
  placed: (Box & Point)[];
  arrows: (Arrow & Point & { points: Point[]; label: string })[];
  /** Those that no arrow touches. */
  loose: Box[];
}

/** In a larger scene, the behaviours that run one program share a box. */
const MOST_APART = 12;
export const BOX_WIDTH = 184;
const LETTER_WIDTH = 6.6;
const LONGEST_LABEL = 26;

export function heightOf(box: Box): number {
  return 32 + 17 * box.lines.length;
}

function groups<T>(items: Iterable<T>, keyOf: (item: T) => string): [string, [T, ...T[]]][] {
  const all = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!all.get(key)?.push(item)) all.set(key, [item]);
  }
  return [...all];
}

function parts({ behaviours, wires }: Scene): [Box[], Arrow[]] {
  const isGrouped = behaviours.length > MOST_APART;
  const idOf = (index: number) => {
    const it = behaviours[index];
    return isGrouped ? `program ${it?.program} ${it?.compiled}` : `behaviour ${index}`;
  };
  const start = ({ from, to }: Wire) => {
    if (typeof from === "number") return idOf(from);
    return `control ${isGrouped ? idOf(to) : from}`;
  };
  const all = groups(wires, (it) => JSON.stringify([start(it), idOf(it.to), it.kind]));
  const arrows = all.map(([, same]): Arrow => {
    const [first] = same;
    const names = [...new Set(same.map((it) => it.name))];
    return { from: start(first), to: idOf(first.to), kind: first.kind, names };
  });
  const boxes = groups(behaviours.entries(), ([index]) => idOf(index)).map(([id, members]): Box => {
    const [[, { object, program, synced }]] = members;
    const place = members.length > 1 ? counted(members.length, "object") : object;
    const lines: Box["lines"] = [{ kind: "place", text: place }];
    const position = members.some(([, it]) => it.syncsPosition) ? ["position"] : [];
    const isSynced = members.some(([, it]) => it.sync !== "none");
    const names = [...((isSynced && synced) || []), ...position];
    if (names.length > 0) lines.push({ kind: "sync", text: `syncs ${names.join(", ")}` });
    for (const { kind, names } of arrows.filter((it) => it.from === id && it.to === id)) {
      const verb = {
        network: "network:",
        event: "calls its kind:",
        reference: "holds its kind:",
      };
      const text = `${verb[kind]} ${names.join(", ")}`;
      lines.push({ kind: kind === "network" ? kind : "place", text });
    }
    const title = program?.slice(program.lastIndexOf(".") + 1) ?? "No program";
    return { id, title, lines, isControl: false, members: members.map(([index]) => index) };
  });
  const clicked = wires.filter((it) => typeof it.from === "string");
  const controls = groups(clicked, start).map(([id, same]): Box => {
    const paths = [...new Set(same.map((it) => String(it.from)))];
    const title = paths.length > 1 ? counted(paths.length, "control") : "Control";
    const lines: Box["lines"] = [{ kind: "place", text: some(paths.map(fileName), 3) }];
    return { id, title, lines, isControl: true, members: same.map((it) => it.to) };
  });
  return [[...controls, ...boxes], arrows.filter((it) => it.from !== it.to)];
}

export function diagram(scene: Scene): Diagram {
  const [boxes, arrows] = parts(scene);
  const isWired = ({ id }: Box) => arrows.some((it) => it.from === id || it.to === id);
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ rankdir: "LR", nodesep: 18, edgesep: 10, ranksep: 36, marginx: 6, marginy: 10 });
  const wired = boxes.filter(isWired);
  for (const box of wired) graph.setNode(box.id, { width: BOX_WIDTH, height: heightOf(box) });
  const labelled = arrows.map((arrow) => {
    const two = some(arrow.names, 2);
    const label = two.length > LONGEST_LABEL ? some(arrow.names, 1) : two;
    const size = { width: label.length * LETTER_WIDTH, height: 16, labelpos: "c" };
    graph.setEdge(arrow.from, arrow.to, size, arrow.kind);
    return { ...arrow, label };
  });
  if (wired.length > 0) layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    placed: wired.map((box) => ({ ...box, ...graph.node(box.id) })),
    arrows: labelled.map((it) => ({ ...it, ...graph.edge(it.from, it.to, it.kind) })),
    loose: boxes.filter((box) => !isWired(box)),
  };
}
