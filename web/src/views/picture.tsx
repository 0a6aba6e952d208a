// Who calls and syncs what. Pressing a box narrows the list below to its behaviours.

import { useMemo, useState } from "preact/hooks";
import type { Scene } from "../engine/calls";
import { BOX_WIDTH, type Box, type Diagram, diagram, heightOf } from "./diagram";

const KINDS = [
  ["event", "calls"],
  ["network", "calls over the network"],
  ["reference", "holds a reference"],
] as const;

function curve(points: Diagram["arrows"][number]["points"]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0 || !next) return `${index === 0 ? "M" : "L"}${x},${y}`;
    return `Q${x},${y} ${(x + next.x) / 2},${(y + next.y) / 2}`;
  });
  return steps.join("");
}

interface Props {
  scene: Scene;
  chosen: number[] | undefined;
  choose(members: number[] | undefined): void;
}

export function Picture({ scene, chosen, choose }: Props) {
  const { width, height, placed, arrows, loose } = useMemo(() => diagram(scene), [scene]);
  const [pointed, point] = useState<string>();
  const focus = pointed ?? placed.find((it) => it.members === chosen)?.id;
  const button = (box: Box, place = {}) => (
    <button
      type="button"
      key={box.id}
      class={box.isControl ? "box control" : "box"}
      style={{ width: `${BOX_WIDTH}px`, height: `${heightOf(box)}px`, ...place }}
      title={[box.title, ...box.lines.map((it) => it.text)].join("\n")}
      aria-pressed={box.members === chosen}
      onClick={() => choose(box.members === chosen ? undefined : box.members)}
      onPointerEnter={() => "left" in place && point(box.id)}
      onPointerLeave={() => point(undefined)}
    >
      <b>{box.title}</b>
      {box.lines.map(({ kind, text }) => (
        <span key={text} class={kind}>
          {text}
        </span>
      ))}
    </button>
  );
  return (
    <figure class="picture">
      {placed.length > 0 && (
        <div class="canvas">
          <div style={{ width: `${width}px`, height: `${height}px` }}>
            <svg width={width} height={height} role="img" aria-label="Who calls whom">
              {KINDS.map(([kind]) => (
                <marker
                  key={kind}
                  id={`head-${kind}`}
                  class={kind}
                  viewBox="0 0 8 8"
                  refX="8"
                  refY="4"
                  markerWidth="6"
                  markerHeight="6"
                  orient="auto"
                >
                  <polygon points="0,0 8,4 0,8" />
                </marker>
              ))}
              {arrows.map(({ from, to, kind, names, label, points, x, y }) => (
                <g
                  key={[from, to, kind].join()}
                  class={focus && focus !== from && focus !== to ? `${kind} faded` : kind}
                >
                  <title>{names.join("\n")}</title>
                  <path d={curve(points)} marker-end={`url(#head-${kind})`} />
                  <text x={x} y={y}>
                    {label}
                  </text>
                </g>
              ))}
            </svg>
            {placed.map((box) =>
              button(box, {
                left: `${box.x - BOX_WIDTH / 2}px`,
                top: `${box.y - heightOf(box) / 2}px`,
              }),
            )}
          </div>
        </div>
      )}
      {loose.length > 0 && <div class="loose">{loose.map((box) => button(box))}</div>}
      <figcaption class="actions dim small">
        {KINDS.map(([kind, words]) => (
          <span key={kind}>
            <i class={kind} /> {words}
          </span>
        ))}
        <span>Targets that are found at run time aren't shown.</span>
      </figcaption>
    </figure>
  );
}
