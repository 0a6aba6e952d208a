import { useState } from "preact/hooks";
import type { Project } from "../desk";
import type { Behaviour, Scene as SceneData } from "../engine/calls";
import { engines } from "../engine/engine";
import { Heading } from "../parts/heading";
import { Job } from "../parts/job";
import { Notes } from "../parts/messages";
import { Outline, sections } from "../parts/outline";
import { Pane } from "../parts/pane";
import { link } from "../route";
import { counted, fileName, matches } from "../words";
import { Findings } from "./findings";
import { Picture } from "./picture";

const TABS: [string | null, string][] = [
  [null, "Behaviours"],
  ["findings", "Findings"],
];

/** A longer list starts folded. */
const MOST_UNFOLDED = 8;

interface Props {
  project: Project;
  path: string;
}

export function Scene({ project, path, tab }: Props & { tab: string | null }) {
  const file = { id: project.id, key: path };
  return (
    <>
      <Heading title={fileName(path)} subtitle={path} file={path} tabs={TABS} tab={tab}>
        <a class="button" href={link("explore", { file: path, seed: 1 })}>
          Explore for sync bugs
        </a>
      </Heading>
      {tab === "findings" ? (
        <Findings project={project} path={path} />
      ) : (
        <Job
          label="Reading the scene"
          of={[file]}
          run={(watch) => engines.reader.ask("scene", file, [project], watch)}
        >
          {(scene) => <Behaviours project={project} path={path} scene={scene} />}
        </Job>
      )}
    </>
  );
}

function Behaviours({ project, path, scene }: Props & { scene: SceneData }) {
  const [chosen, choose] = useState<number[]>();
  const [query, setQuery] = useState("");
  const shown = [...scene.behaviours.entries()].filter(
    ([index, it]) => (chosen?.includes(index) ?? true) && matches(query, [it.facts]),
  );
  const isOpen = shown.length <= MOST_UNFOLDED;
  const fileOf = ({ compiled }: Behaviour) =>
    project.programs.find(
      (it) =>
        compiled &&
        it.path.endsWith(compiled) &&
        path.startsWith(it.path.slice(0, -compiled.length)),
    )?.path;
  return (
    <Pane name={`${project.id} scene ${path}`}>
      <Notes label="warning" lines={scene.warnings} />
      {scene.behaviours.length === 0 ? (
        <p class="dim">It has no UdonBehaviour.</p>
      ) : (
        <>
          <Picture scene={scene} chosen={chosen} choose={choose} />
          <div class="actions">
            <h2 class="grows">
              {shown.length < scene.behaviours.length && `${shown.length} of `}
              {counted(scene.behaviours.length, "behaviour")}
            </h2>
            {chosen && (
              <button type="button" onClick={() => choose(undefined)}>
                Show all
              </button>
            )}
            <input
              type="search"
              aria-label="Filter the behaviours"
              placeholder="Filter by name or value"
              value={query}
              onInput={(event) => setQuery(event.currentTarget.value)}
            />
          </div>
          {shown.map(([index, it]) => (
            <Row key={`${index} ${isOpen}`} behaviour={it} file={fileOf(it)} startsOpen={isOpen} />
          ))}
        </>
      )}
    </Pane>
  );
}

function Row(props: { behaviour: Behaviour; file: string | undefined; startsOpen: boolean }) {
  const { object, program, facts } = props.behaviour;
  const [isOpen, setIsOpen] = useState(props.startsOpen);
  const lines = sections(facts)[0]?.lines.map((line) => line.slice(2)) ?? [];
  return (
    <details class="card" open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>
        <b>{object}</b>{" "}
        {props.file ? (
          <a href={link("read", { file: props.file })}>{program}</a>
        ) : (
          <span class="dim">{program}</span>
        )}
      </summary>
      {isOpen && <Outline lines={lines} />}
    </details>
  );
}
