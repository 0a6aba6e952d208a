// What an exploration found, and what it couldn't look at.

import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import type { Details, Exploration } from "../../engine/calls";
import type { Explored, Finding } from "../../engine/explored";
import { download } from "../../parts/buttons";
import { Few } from "../../parts/few";
import { Messages, Notes } from "../../parts/messages";
import { counted, fileName, grouped } from "../../words";
import { FrameCost, Reach, Traffic } from "./costs";
import { Quote } from "./quote";
import { Timeline } from "./timeline";

const MOST_NAMES = 5;

const PARTS = {
  findings: "Findings",
  unexplored: "Not explored",
  reach: "Instructions reached",
  frame: "Where the frame goes",
  traffic: "Bytes sent a second",
};

function Part({ id, children }: { id: keyof typeof PARTS; children: ComponentChildren }) {
  return (
    <section aria-labelledby={id}>
      <h2 id={id} tabIndex={-1}>
        {PARTS[id]}
      </h2>
      {children}
    </section>
  );
}

/** A link can't do this, since what follows the `#` is the route. */
function jump(id: string): void {
  const heading = document.getElementById(id);
  heading?.scrollIntoView();
  heading?.focus();
}

export function Report({ path, exploration }: { path: string; exploration: Exploration }) {
  const { text, json, summary, refusal, stem, details, stops } = exploration;
  const report: Explored = useMemo(() => JSON.parse(json), [json]);
  const { findings, programs, profile, notes } = report;
  return (
    <div class="explored">
      <h1>{fileName(path)}</h1>
      <p role="status">{summary}</p>
      <div class="actions">
        <nav class="actions grows" aria-label="Parts of the report">
          {Object.entries(PARTS).map(([id, title]) => (
            <button key={id} type="button" class="plain" onClick={() => jump(id)}>
              {title}
            </button>
          ))}
        </nav>
        <button type="button" onClick={() => download(`${stem}.explored.txt`, text)}>
          Download text
        </button>
        <button type="button" onClick={() => download(`${stem}.explored.json`, json)}>
          Download JSON
        </button>
      </div>
      <Messages text={refusal ?? ""} />
      <Notes label="note" lines={notes} />
      <Part id="findings">
        {findings.length === 0 && <NoFindings {...report} />}
        {findings.map((finding, index) => {
          const file = `${stem}-${index + 1}-${finding.kind}.udontest.yaml`;
          const own = details[index];
          return own && <Case key={file} finding={finding} details={own} file={file} path={path} />;
        })}
      </Part>
      <Part id="unexplored">
        <NotExplored rows={report.not_explored} stops={stops} />
      </Part>
      <Part id="reach">
        <Reach programs={programs} />
      </Part>
      <Part id="frame">
        <FrameCost title="An idle frame" frame={profile.idle_frame} />
        <FrameCost title="The worst frame" frame={profile.worst_frame} />
      </Part>
      <Part id="traffic">
        <Traffic traffic={profile.traffic} />
      </Part>
    </div>
  );
}

/** It is only green when nothing was left out. */
function NoFindings({ behaviours, not_explored, programs, notes }: Explored) {
  const inPart = programs.filter((it) => it.reached < it.instructions);
  const gaps = [
    behaviours === 0 && "There is no behaviour to explore.",
    not_explored.length > 0 && `Not explored: ${counted(not_explored.length, "behaviour")}.`,
    inPart.length > 0 && `Not reached in full: ${counted(inPart.length, "program")}.`,
    notes.length > 0 && `See the ${notes.length > 1 ? "notes" : "note"} above.`,
  ].filter(Boolean);
  return (
    <p class={gaps.length > 0 ? "message warning" : "message fine"}>
      <b>No findings in what was explored.</b> {gaps.join(" ")}
    </p>
  );
}

function Case(props: { finding: Finding; details: Details; file: string; path: string }) {
  const { finding, details, file, path } = props;
  const { kind, summary, lag, steps, also, rests_on } = finding;
  return (
    <article class="card">
      <h3>
        <span class="chip kind">{kind}</span> {summary}
      </h3>
      <p class="dim small">
        {lag > 0 ? `With up to ${lag} s of lag` : "With no lag"}
        {steps.length === 0 && ", though nobody does anything"}
      </p>
      <Timeline finding={finding} details={details} />
      {also.length > 0 && (
        <>
          <h4>Also shows in</h4>
          <Names names={also} />
        </>
      )}
      {rests_on.length > 0 && (
        <>
          <h4>May differ in VRChat</h4>
          <Names names={rests_on} />
        </>
      )}
      <div class="actions">
        <button type="button" onClick={() => download(file, details.scenario)}>
          Download scenario
        </button>
        <span class="dim small grows">
          Saved beside {fileName(path)}, it fails <code>udonasm test</code> until this is mended.
        </span>
      </div>
    </article>
  );
}

function Names({ names }: { names: string[] }) {
  return (
    <Few items={names} most={MOST_NAMES}>
      {(shown) => (
        <ul>
          {shown.map((name, index) => (
            <li key={index}>{name}</li>
          ))}
        </ul>
      )}
    </Few>
  );
}

function NotExplored(props: { rows: Explored["not_explored"]; stops: Exploration["stops"] }) {
  if (props.rows.length === 0) return <p class="dim">No behaviour had to be given up.</p>;
  const rows = props.rows.map((row, index) => ({ ...row, at: props.stops[index] }));
  return (
    <>
      {grouped(rows, (it) => it.statement ?? it.reason).map((group, index) => {
        const [{ reason, statement, at }] = group;
        return (
          <div key={index} class="message warning">
            <p>{reason}</p>
            {statement && <Quote statement={statement} at={at} />}
            <Names names={group.map((it) => it.behaviour)} />
          </div>
        );
      })}
    </>
  );
}
