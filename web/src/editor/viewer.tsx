import { openSearchPanel } from "@codemirror/search";
import { EditorState, type StateEffect } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Code } from "../engine/calls";
import { base } from "./base";

const positions = new WeakMap<Code, { line: number; snapshot: StateEffect<unknown> }>();

/** Code to read. It shows `line` unless that is 0, and comes back to where it was left. */
export function Viewer({ code, line }: { code: Code; line: number }) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const parent = element.current;
    if (!parent) return;
    const doc = EditorState.create({ doc: code.text }).doc;
    const start = line >= 1 && line <= doc.lines ? doc.line(line).from : undefined;
    const marked = start === undefined ? [] : Decoration.line({ class: "fault" }).range(start);
    const left = positions.get(code);
    const view = new EditorView({
      parent,
      doc,
      selection: { anchor: start ?? 0 },
      scrollTo:
        left?.line === line
          ? left.snapshot
          : EditorView.scrollIntoView(start ?? 0, { y: "center" }),
      extensions: [
        base(code.file, code.spans),
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ inputmode: "none" }),
        EditorView.decorations.of(Decoration.set(marked)),
      ],
    });
    const remember = () => positions.set(code, { line, snapshot: view.scrollSnapshot() });
    view.scrollDOM.addEventListener("scroll", remember);
    // The browser's own search would only find the lines that are in sight.
    const find = (event: KeyboardEvent) => {
      if (event.key !== "f" || !(event.ctrlKey || event.metaKey) || parent.closest("[inert]"))
        return;
      event.preventDefault();
      openSearchPanel(view);
    };
    addEventListener("keydown", find);
    return () => {
      removeEventListener("keydown", find);
      view.destroy();
    };
  }, [code, line]);
  return <div class="code" ref={element} />;
}
