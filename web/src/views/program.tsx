import { useState } from "preact/hooks";
import { type Project, useDesk } from "../desk";
import { Viewer } from "../editor/viewer";
import type { Form, ProgramFacts } from "../engine/calls";
import { engines, messageOf } from "../engine/engine";
import { CopyButton, download } from "../parts/buttons";
import { Heading } from "../parts/heading";
import { Job } from "../parts/job";
import { Notes } from "../parts/messages";
import { Outline, sections } from "../parts/outline";
import { Pane } from "../parts/pane";
import { Findings } from "./findings";

interface Props {
  project: Project;
  program: ProgramFacts;
  tab: string | null;
  line: number;
  /** An address, whose line is shown. */
  at: number | null;
}

const TABS: [string | null, string][] = [
  [null, "C#"],
  ["assembly", "Assembly"],
  ["info", "Info"],
  ["findings", "Findings"],
];

export function Program(props: Props) {
  const { project, program, tab } = props;
  const { name, source, path, compiler } = program;
  const subtitle = [source ?? path, compiler].filter(Boolean).join(" · ");
  return (
    <>
      <Heading title={name} subtitle={subtitle} file={path} tabs={TABS} tab={tab} />
      {tab === "info" && <Info project={project} path={path} />}
      {tab === "findings" && <Findings project={project} path={path} />}
      {tab !== "info" && tab !== "findings" && <Listing {...props} />}
    </>
  );
}

const OPTIONS = [
  ["fold", "Folded"],
  ["csharp", "With C#"],
  ["addresses", "Addresses"],
] as const;

function Listing({ project, program, tab, line, at }: Props) {
  const { edit, complain } = useDesk();
  const [options, setOptions] = useState({ addresses: false, csharp: false, fold: false });
  const file = { id: project.id, key: program.path };
  const isAssembly = tab === "assembly";
  const form: Form = isAssembly ? { language: "assembly", ...options } : { language: "csharp", at };
  const toEditor = () =>
    engines.reader.ask("code", { ...file, form: { language: "editable" } }, [project]).then(
      ({ file: name, text }) => edit({ name, text, origin: { opened: project, key: file.key } }),
      (error) => complain({ message: messageOf(error) }),
    );
  return (
    <div class="column listed">
      <div class="bar">
        {isAssembly &&
          OPTIONS.map(([option, label]) => (
            <label key={option}>
              <input
                type="checkbox"
                checked={options[option]}
                onChange={() => setOptions({ ...options, [option]: !options[option] })}
              />
              {label}
            </label>
          ))}
        {program.has_constants && (
          <button type="button" onClick={toEditor}>
            Edit as assembly
          </button>
        )}
      </div>
      <Job
        label={isAssembly ? "Disassembling" : "Decompiling"}
        of={[file, form]}
        run={(watch) => engines.reader.ask("code", { ...file, form }, [project], watch)}
      >
        {(code) => (
          <>
            <div class="bar end">
              <CopyButton text={code.text} />
              <button type="button" onClick={() => download(code.file, code.text)}>
                Download
              </button>
            </div>
            {code.notes.length > 0 && (
              <div class="notes scrolls">
                <Notes label="note" lines={code.notes} />
              </div>
            )}
            <Viewer code={code} line={code.line ?? line} />
          </>
        )}
      </Job>
    </div>
  );
}

function Info({ project, path }: { project: Project; path: string }) {
  const file = { id: project.id, key: path };
  return (
    <Job
      label="Reading"
      of={[file]}
      run={(watch) => engines.reader.ask("info", file, [project], watch)}
    >
      {(text) => {
        const [facts, ...remarks] = sections(text);
        return (
          <Pane name={`${project.id} info ${path}`}>
            <Outline lines={facts?.lines ?? []} />
            <Notes label="note" lines={remarks.map((it) => it.heading)} />
            <CopyButton text={text} label="Copy as text" />
          </Pane>
        );
      }}
    </Job>
  );
}
