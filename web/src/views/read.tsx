// A project's programs and scenes: the list, and whichever is chosen.

import { useEffect, useState } from "preact/hooks";
import { type Project, useDesk } from "../desk";
import type { ProgramFacts } from "../engine/calls";
import { go, link, type Route } from "../route";
import { byName, fileName, folderOf, isPrefab, matches, shortName } from "../words";
import { Findings } from "./findings";
import { NothingOpen } from "./home";
import { Overview } from "./overview";
import { Program } from "./program";
import { Scene } from "./scene";
import { Search } from "./search";

export function Read({ route }: { route: Route }) {
  const { project } = useDesk();
  if (!project) {
    return <NothingOpen view="read" words="Drop a project, a package, a zip or a program here." />;
  }
  return <Reader key={project.id} project={project} route={route} />;
}

function Reader({ project, route }: { project: Project; route: Route }) {
  const { programs, scenes, unread } = project;
  const [isListShown, showList] = useState(false);
  useEffect(() => showList(false), [route]);
  const { parameters } = route;
  const [tab, query] = [parameters.get("tab"), parameters.get("search")];
  const isSingle = programs.length + scenes.length === 1 && unread.length === 0;
  const key = isSingle ? (programs[0]?.path ?? scenes[0]) : parameters.get("file");
  const program = programs.find((it) => it.path === key);
  const content = () => {
    const line = Number.parseInt(parameters.get("line") ?? "0", 10);
    const at = /^\d{1,9}$/.test(parameters.get("at") ?? "") ? Number(parameters.get("at")) : null;
    if (program)
      return <Program project={project} program={program} tab={tab} line={line} at={at} />;
    if (key && scenes.includes(key))
      return <Scene key={key} project={project} path={key} tab={tab} />;
    if (query) return <Search project={project} query={query} />;
    return tab === "findings" ? <Findings project={project} /> : <Overview project={project} />;
  };
  const here = key ? link("read", { file: key }) : link("read", { tab, search: query });
  return (
    <div class={isListShown ? "reader listing" : "reader"}>
      {!isSingle && (
        <>
          <button
            type="button"
            class="drawer"
            aria-expanded={isListShown}
            onClick={() => showList(!isListShown)}
          >
            ☰ Programs and scenes
          </button>
          <List project={project} here={here} onChoice={() => showList(false)} />
        </>
      )}
      <div class="column content">{content()}</div>
    </div>
  );
}

function wordsOf(program: ProgramFacts): (string | null)[] {
  return [
    program.name,
    program.source ?? fileName(program.path),
    ...program.events.map((it) => it.method),
    ...program.variables.map((it) => it.name),
    ...program.urls.map((it) => it.url),
    ...program.abilities.map((it) => it.title),
  ];
}

/** The arrow keys move through the list. */
function step(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>("input, a, summary")];
  const stops = all.filter((it) => it.checkVisibility());
  stops[stops.indexOf(event.target as HTMLElement) + by]?.focus();
  event.preventDefault();
}

function List(props: { project: Project; here: string; onChoice(): void }) {
  const { project, here, onChoice } = props;
  const [query, setQuery] = useState("");
  const row = (href: string, name: string, place?: string) => (
    <a key={href} href={href} aria-current={href === here ? "page" : undefined} onClick={onChoice}>
      {name}
      {place && <small title={place}>{place}</small>}
    </a>
  );
  const programs = byName(project.programs.filter((it) => matches(query, wordsOf(it))));
  const files = project.scenes.filter((it) => matches(query, [it]));
  const group = (title: string, paths: string[], isOpen: boolean) =>
    paths.length > 0 && (
      <details open={isOpen}>
        <summary>
          {title} <span>{paths.length}</span>
        </summary>
        {paths.map((file) => row(link("read", { file }), fileName(file), folderOf(file)))}
      </details>
    );
  const search = (event: Event) => {
    event.preventDefault();
    if (query.trim()) go("read", { search: query.trim() });
  };
  return (
    <nav class="column list" aria-label="Programs and scenes" onKeyDown={step}>
      <form onSubmit={search}>
        <input
          type="search"
          aria-label="Search"
          placeholder="Search names and code"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
      </form>
      <div class="scrolls">
        {query.trim()
          ? row(link("read", { search: query.trim() }), `Find “${query.trim()}” in the code`)
          : [row(link("read"), "Overview"), row(link("read", { tab: "findings" }), "Findings")]}
        {group(
          "Scenes",
          files.filter((it) => !isPrefab(it)),
          true,
        )}
        <details open>
          <summary>
            Programs <span>{programs.length}</span>
          </summary>
          {programs.map((it) =>
            row(link("read", { file: it.path }), shortName(it), folderOf(it.source ?? it.path)),
          )}
        </details>
        {group("Prefabs", files.filter(isPrefab), query !== "" || files.length < 20)}
      </div>
    </nav>
  );
}
