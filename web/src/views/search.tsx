import type { Project } from "../desk";
import { engines } from "../engine/engine";
import { Job } from "../parts/job";
import { Messages } from "../parts/messages";
import { Pane } from "../parts/pane";
import { link } from "../route";
import { counted } from "../words";
import { FileLink } from "./findings";

function Marked({ text, query }: { text: string; query: string }) {
  const from = Math.max(0, text.toLowerCase().indexOf(query.toLowerCase()));
  const to = from + query.length;
  return (
    <code>
      {text.slice(0, from)}
      <mark>{text.slice(from, to)}</mark>
      {text.slice(to)}
    </code>
  );
}

export function Search({ project, query }: { project: Project; query: string }) {
  const request = { id: project.id, query };
  return (
    <Job
      label="Searching"
      of={[request]}
      run={(watch) => engines.reader.ask("search", request, [project], watch)}
    >
      {({ hits, errors }) => (
        <Pane name={`${project.id} search ${query}`}>
          <h1>“{query}”</h1>
          <p class="dim">is in the C# of {counted(hits.length, "program")}</p>
          {hits.map(({ key, count, lines }) => (
            <div key={key} class="hits">
              <h2>
                <FileLink project={project} path={key} />
              </h2>
              {lines.map(([line, text]) => (
                <a key={line} class="hit" href={link("read", { file: key, line })}>
                  <span class="dim">{line}</span>
                  <Marked text={text} query={query} />
                </a>
              ))}
              {count > lines.length && <p class="dim small">and {count - lines.length} more</p>}
            </div>
          ))}
          <Messages text={errors} />
        </Pane>
      )}
    </Job>
  );
}
