// One finding as a table: a lane for each player, with time running down.

import type { ComponentChildren } from "preact";
import type { Details } from "../../engine/calls";
import type { Finding } from "../../engine/explored";
import { grouped } from "../../words";
import { Quote } from "./quote";

interface Props {
  finding: Finding;
  details: Details;
}

type End = ReturnType<typeof endsOf>[number];

function endsOf({ finding, details }: Props) {
  return finding.seen.map((sighting, index) => {
    const { differsFrom = null, address = null } = details.ends[index] ?? {};
    const isOdd = sighting.value === null || differsFrom !== null;
    return { ...sighting, differsFrom, address, isOdd };
  });
}

/** In a narrow lane, a path wraps at its slashes. */
function breakable(text: string): ComponentChildren {
  return text.split(/(?<=\/)/).map((piece, index) => [piece, <wbr key={index} />]);
}

export function Timeline(props: Props) {
  const { kind, players, steps, seen } = props.finding;
  const lanes = [...new Set([...players, ...[...steps, ...seen].map((it) => it.player)])];
  const [ends, present] = [endsOf(props), new Set(players)];
  const row = (time: string, cell: (player: string) => ComponentChildren, key?: number) => (
    <tr key={key}>
      <th scope="row">{time}</th>
      {lanes.map(cell)}
    </tr>
  );
  const start = row("Start", (player) =>
    present.has(player) ? (
      <td key={player} class="lane join dim">
        {player === players[0] ? "is there, as master" : "is there"}
      </td>
    ) : (
      <td key={player} />
    ),
  );
  const middle = steps.map(({ time, player: doer, action }, index) => {
    const deed = props.details.deeds[index];
    if (deed === "join") present.add(doer);
    if (deed === "leave") present.delete(doer);
    const cell = (player: string) =>
      player === doer ? (
        <td key={player} class={`lane ${deed}`}>
          {breakable(action)}
        </td>
      ) : (
        <td key={player} class={present.has(player) ? "lane" : ""} />
      );
    return row(`${time.toFixed(1)} s`, cell, index);
  });
  const last = row("End", (player) => {
    const end = ends.find((it) => it.player === player);
    return (
      <td key={player} class={present.has(player) ? "lane end" : ""}>
        {end && <Outcome end={end} kind={kind} />}
      </td>
    );
  });
  return (
    <>
      <div class="timeline">
        <table style={{ "--lanes": lanes.length }}>
          <thead>
            <tr>
              <td />
              {lanes.map((player) => (
                <th key={player} scope="col">
                  {player}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {start}
            {middle}
            {last}
          </tbody>
        </table>
      </div>
      <Writers ends={ends} />
    </>
  );
}

function Outcome({ end, kind }: { end: End; kind: string }) {
  const { value, is_owner, differsFrom, isOdd } = end;
  return (
    <div class={isOdd ? "outcome odd" : "outcome"}>
      {value === null ? <b>{kind}</b> : <code>{value}</code>}
      {is_owner && <small> the owner</small>}
      {differsFrom !== null && <small> ≠ {differsFrom}</small>}
    </div>
  );
}

/** Below the lanes, which are too narrow for code. The odd ones come first. */
function Writers({ ends }: { ends: End[] }) {
  const written = ends.filter((it) => it.statement).sort((a, b) => +b.isOdd - +a.isOdd);
  const groups = grouped(written, (it) => [it.statement, it.value]);
  return (
    <>
      {groups.map((group) => {
        const [{ player, value, statement, address, isOdd }] = group;
        const names = group.map((it) => it.player).join(", ");
        return (
          <div key={player} class={isOdd ? "message error" : "message"}>
            For {names}, {value === null ? "at " : "last written by "}
            {statement && <Quote statement={statement} at={address} />}
          </div>
        );
      })}
    </>
  );
}
