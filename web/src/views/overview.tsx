import { asSides, type Project, useDesk } from "../desk";
import type { ProgramFacts } from "../engine/calls";
import { Notes } from "../parts/messages";
import { Pane } from "../parts/pane";
import { go, link } from "../route";
import { byName, counted, shortName } from "../words";

const COLUMNS: [title: string, meaning: string, (program: ProgramFacts) => number | "?"][] = [
  ["Events", "Exported events", (it) => it.events.length],
  [
    "Network",
    "Events that any player can call",
    (it) => it.events.filter((event) => event.is_network_callable).length,
  ],
  ["Synced", "Synced variables", (it) => it.variables.filter((variable) => variable.sync).length],
  ["URLs", "Web addresses", (it) => (it.has_constants ? it.urls.length : "?")],
];

export function Overview({ project }: { project: Project }) {
  const { change } = useDesk();
  const { name, programs, scenes, unread, notes, files } = project;
  const sides = asSides(files);
  const review = () => {
    if (sides) change({ sides });
    go("review");
  };
  return (
    <Pane name={`${project.id} overview`}>
      <h1>{name}</h1>
      <div class="actions">
        <span class="dim grows">
          {counted(programs.length, "program")}
          {scenes.length > 0 && `, ${counted(scenes.length, "scene or prefab file")}`}
          {unread.length > 0 && `, ${counted(unread.length, "file")} not read`}
        </span>
        {sides && (
          <button type="button" onClick={review}>
            Review as two versions
          </button>
        )}
        <a class="button primary" href={link("read", { tab: "findings" })}>
          Check for problems
        </a>
      </div>
      <Notes label="note" lines={notes} />
      {programs.length > 0 && (
        <table class="facts">
          <thead>
            <tr>
              <th>Program</th>
              {COLUMNS.map(([title, meaning]) => (
                <th key={title} title={meaning} class="count">
                  {title}
                </th>
              ))}
              <th class="wide">Can</th>
            </tr>
          </thead>
          <tbody>
            {byName(programs).map((program) => (
              <tr key={program.path}>
                <td>
                  <a
                    href={link("read", { file: program.path })}
                    title={program.source ?? program.path}
                  >
                    {shortName(program)}
                  </a>
                  <small>{program.compiler}</small>
                </td>
                {COLUMNS.map(([title, , count]) => (
                  <td key={title} class="count">
                    {count(program) || "–"}
                  </td>
                ))}
                <td class="wide">
                  {program.abilities.map(({ id, title }) => (
                    <span key={id} class="chip" title={title}>
                      {id.replaceAll("-", " ")}
                    </span>
                  ))}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {unread.length > 0 && <h2>Not read</h2>}
      <Notes label="warning" lines={unread.map(({ path, reason }) => `${path}: ${reason}`)} />
    </Pane>
  );
}
