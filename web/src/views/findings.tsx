import type { Project } from "../desk";
import { engines } from "../engine/engine";
import { Job } from "../parts/job";
import { Messages } from "../parts/messages";
import { Pane } from "../parts/pane";
import { link } from "../route";
import { counted, fileName } from "../words";

/** What a file of the project is called, and a link to it if it could be read. */
export function FileLink({ project, path }: { project: Project; path: string }) {
  const program = project.programs.find((it) => it.path === path);
  const name = program?.name ?? fileName(path);
  const isRead = program || project.scenes.includes(path);
  return isRead ? <a href={link("read", { file: path })}>{name}</a> : <span>{name}</span>;
}

/** Of one file, or without `path` of all. */
export function Findings({ project, path }: { project: Project; path?: string }) {
  const request = { id: project.id, key: path };
  return (
    <Job
      label="Checking"
      of={[request]}
      run={(watch) => engines.reader.ask("findings", request, [project], watch)}
    >
      {({ files, checked, samples, lack }) => (
        <Pane name={`${project.id} findings ${path}`}>
          {!path && (
            <>
              <h1>Findings</h1>
              <p class="dim">
                {counted(checked, "file")} checked, {files.length} with findings
              </p>
            </>
          )}
          {samples > 0 && <p class="dim">{counted(samples, "file")} of VRChat's own passed over</p>}
          <Messages text={lack ?? ""} />
          {files.length === 0 && checked > 0 && (
            <p class={lack ? "message" : "message fine"}>
              No problems found{lack && " in what could be checked"}.
            </p>
          )}
          {files.map(({ key, text }) => (
            <div key={key}>
              {!path && (
                <h2>
                  <FileLink project={project} path={key} />
                </h2>
              )}
              <Messages text={text} />
            </div>
          ))}
        </Pane>
      )}
    </Job>
  );
}
