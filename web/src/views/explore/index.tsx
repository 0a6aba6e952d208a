// What to explore, and the search. A route with a seed is one that has been started.

import { useLayoutEffect, useState } from "preact/hooks";
import { type Project, useDesk } from "../../desk";
import { engines } from "../../engine/engine";
import { Job } from "../../parts/job";
import { Pane } from "../../parts/pane";
import { go, type Route } from "../../route";
import { byName, fileName, folderOf, isPrefab, shortName } from "../../words";
import { NothingOpen } from "../home";
import { Report } from "./report";

type Choice = [path: string, label: string];
type Group = [title: string, Choice[]];

interface Fields {
  file: string;
  seed: string;
  runs: string;
}

function choicesOf({ scenes, scenarios, programs }: Project): Group[] {
  const choice = (path: string, name = fileName(path), place = path): Choice => [
    path,
    [name, folderOf(place)].filter(Boolean).join(" · "),
  ];
  const files = (paths: string[]) => paths.map((it) => choice(it));
  const runnable = byName(programs.filter((it) => it.has_constants));
  return [
    ["Scenes", files(scenes.filter((it) => !isPrefab(it)))],
    ["Scenarios", files(scenarios)],
    ["Prefabs", files(scenes.filter(isPrefab))],
    ["Programs", runnable.map((it) => choice(it.path, shortName(it), it.source ?? it.path))],
  ];
}

export function Explore({ route }: { route: Route }) {
  const { project } = useDesk();
  // Counts the starts, so that the same search can follow one that was cancelled.
  const [turn, setTurn] = useState(0);
  if (!project) {
    const words = "Drop a project, a package or a program here, to look for its sync bugs.";
    return <NothingOpen view="explore" words={words} />;
  }
  const groups = choicesOf(project).filter(([, choices]) => choices.length > 0);
  const paths = groups.flatMap(([, choices]) => choices.map(([path]) => path));
  const [first] = paths;
  if (!first) {
    return (
      <div class="empty">
        <p class="large">Nothing to explore</p>
        <p class="dim">{project.name} has no scene, prefab, scenario or compiled program.</p>
      </div>
    );
  }
  const { parameters } = route;
  const key = paths.find((it) => it === parameters.get("file"));
  const [seed, runs] = [parameters.get("seed"), parameters.get("runs")];
  const start = (fields: Fields) => {
    const before = location.hash;
    go("explore", { ...fields });
    if (location.hash === before) setTurn(turn + 1);
  };
  const request = key && seed && { id: project.id, key, options: { seed, runs } };
  return (
    <div class="column">
      <Form
        key={project.id}
        groups={groups}
        given={{ file: key ?? first, seed: seed ?? "1", runs: runs ?? "" }}
        start={start}
      />
      {request ? (
        <Job
          key={turn}
          label="Exploring"
          of={[request]}
          run={(watch) => engines.explorer.ask("explore", request, [project], watch)}
        >
          {(exploration) => (
            <Pane name={`explore ${JSON.stringify(request)}`}>
              <Report path={request.key} exploration={exploration} />
            </Pane>
          )}
        </Job>
      ) : (
        <div class="empty scrolls">
          <p class="large">Look for sync bugs</p>
          <p class="dim prose">
            Start plays the world many times, with players who click, join and leave on a lagging
            network. Each bug comes back as the few steps that show it. Another seed gives other
            runs.
          </p>
        </div>
      )}
    </div>
  );
}

/** A change to it leaves the search alone until the next start. */
function Form(props: { groups: Group[]; given: Fields; start(fields: Fields): void }) {
  const { groups, given, start } = props;
  const [fields, setFields] = useState(given);
  useLayoutEffect(() => setFields(given), Object.values(given));
  const bound = (name: keyof Fields) => ({
    value: fields[name],
    onInput: (event: { currentTarget: { value: string } }) =>
      setFields({ ...fields, [name]: event.currentTarget.value }),
  });
  const submit = (event: Event) => {
    event.preventDefault();
    start(fields);
  };
  return (
    <form class="bar search" onSubmit={submit}>
      <select aria-label="What to explore" {...bound("file")}>
        {groups.map(([title, choices]) => (
          <optgroup key={title} label={title}>
            {choices.map(([path, label]) => (
              <option key={path} value={path}>
                {label}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <label title="A whole number. The same seed gives the same runs.">
        Seed
        <input type="text" inputMode="numeric" pattern="[0-9]+" required {...bound("seed")} />
      </label>
      <label title="How many runs to play. If it is empty, a fixed amount of work is done.">
        Runs
        <input
          type="text"
          inputMode="numeric"
          pattern="0*[1-9][0-9]*"
          placeholder="auto"
          {...bound("runs")}
        />
      </label>
      <button type="submit" class="primary">
        Start
      </button>
    </form>
  );
}
