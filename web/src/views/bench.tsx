// One text in the editor, with its problems and its run.

import { Prec } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useDesk } from "../desk";
import { asDraft, type Sheet } from "../editor/drafts";
import { language, type Shown } from "../editor/language";
import { engines, messageOf } from "../engine/engine";
import { download } from "../parts/buttons";
import { counted } from "../words";
import { Run, type Trial } from "./run";

export function Bench({ sheet, onChange }: { sheet: Sheet; onChange(sheet: Sheet): void }) {
  const { complain } = useDesk();
  const [problems, setProblems] = useState<Shown[]>();
  const [trial, setTrial] = useState<Trial>();
  const [element, view] = [useRef<HTMLDivElement>(null), useRef<EditorView | undefined>(undefined)];
  const latest = useRef(sheet);
  latest.current = sheet;

  const draft = () => asDraft(latest.current, view.current?.state.doc.toString() ?? "");
  const run = () => {
    const [text, opened] = draft();
    setTrial((old) => ({
      number: performance.now(),
      draft: text,
      opened,
      events: [],
      stubs: old?.stubs ?? [],
    }));
  };
  useLayoutEffect(() => {
    if (!element.current) return;
    const onUpdate = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onChange({ ...latest.current, text: state.doc.toString() });
    });
    const onKey = EditorView.domEventHandlers({
      keydown(event) {
        const isRun = event.key === "Enter" && (event.ctrlKey || event.metaKey);
        if (isRun) run();
        return isRun;
      },
    });
    const client = {
      draft: (text: string) => asDraft(latest.current, text),
      onProblems: setProblems,
    };
    const extensions = [Prec.highest(onKey), onUpdate, language(client)];
    view.current = new EditorView({ doc: sheet.text, extensions, parent: element.current });
    return () => view.current?.destroy();
  }, []);

  const fail = (error: unknown) => complain({ message: messageOf(error) });
  const format = () => {
    const [[text, opened], doc] = [draft(), view.current?.state.doc];
    engines.editor.ask("format", { draft: text }, [opened]).then((insert) => {
      if (!doc || view.current?.state.doc !== doc || insert === text.text) return;
      view.current.dispatch({ changes: { from: 0, to: doc.length, insert } });
    }, fail);
  };
  const build = () => {
    const [text, opened] = draft();
    complain(undefined);
    engines.editor
      .ask("asset", { draft: text }, [opened])
      .then((it) => download(it.file, it.text), fail);
  };
  const visit = ({ from }: Shown) => {
    const anchor = Math.min(from, view.current?.state.doc.length ?? 0);
    view.current?.dispatch({ selection: { anchor }, scrollIntoView: true });
    view.current?.focus();
  };
  return (
    <div class="writing">
      <div class="code" ref={element} />
      <div class="column results">
        <div class="bar">
          <button type="button" class="primary" onClick={run} title="Ctrl+Enter">
            Run
          </button>
          <button type="button" onClick={format}>
            Format
          </button>
          <button type="button" onClick={build}>
            Download asset
          </button>
          <button type="button" onClick={() => download(sheet.name, sheet.text)}>
            Download text
          </button>
        </div>
        <div class="padded scrolls">
          <h2 aria-live="polite">
            {!problems
              ? "Checking…"
              : problems.length
                ? counted(problems.length, "problem")
                : "No problems"}
          </h2>
          {problems?.map((problem, index) => (
            <div key={index} class={`message ${problem.severity}`}>
              <button type="button" class="plain" onClick={() => visit(problem)}>
                <b>Line {problem.line}:</b> {problem.message}
              </button>
              {problem.actions?.map(({ name, apply }) => (
                <button
                  key={name}
                  type="button"
                  onClick={() => view.current && apply(view.current, 0, 0)}
                >
                  {name}
                </button>
              ))}
            </div>
          ))}
          {trial ? (
            <Run trial={trial} isStale={trial.draft.text !== sheet.text} change={setTrial} />
          ) : (
            <p class="dim">Run starts the program, and shows its log and its events here.</p>
          )}
        </div>
      </div>
    </div>
  );
}
