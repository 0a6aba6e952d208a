// Gives the editor what the language server gives others: problems, fixes, completion and hover.

import {
  autocompletion,
  type CompletionContext,
  snippetCompletion,
} from "@codemirror/autocomplete";
import { history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, linter, lintGutter, lintKeymap } from "@codemirror/lint";
import type { Extension, Text } from "@codemirror/state";
import { type EditorView, highlightActiveLineGutter, hoverTooltip, keymap } from "@codemirror/view";
import type { Draft, Problem } from "../engine/calls";
import { engines, messageOf, type Opened } from "../engine/engine";
import { base, recolour } from "./base";
import { hints, preformatted } from "./hints";

export interface Client {
  /** The draft with this text, and what it needs to be open. */
  draft(text: string): [Draft, Opened | undefined];
  onProblems(problems: Shown[]): void;
}

export type Shown = Diagnostic & { line: number };

/** How long typing must pause before the text is checked, in milliseconds. */
const PAUSE = 120;

function shown({ at: [from, to], isError, code, message, fixes }: Problem, doc: Text): Shown {
  const actions = fixes.map(({ title, edits }) => ({
    name: title,
    apply(view: EditorView) {
      const changes = edits.map(({ at, text }) => ({ from: at[0], to: at[1], insert: text }));
      if (view.state.doc === doc) view.dispatch({ changes });
    },
  }));
  const severity = isError ? "error" : "warning";
  return { from, to, severity, source: code, message, actions, line: doc.lineAt(from).number };
}

/** Each second piece is a blank. */
function template(pieces: string[]): string {
  const escaped = pieces.map((piece) => piece.replace(/[{}]/g, "\\$&"));
  return escaped.map((piece, at) => (at % 2 ? `\${${at}:${piece}}` : piece)).join("");
}

export function language(client: Client): Extension {
  const check = async (view: EditorView) => {
    const { doc } = view.state;
    const [draft, opened] = client.draft(doc.toString());
    const { problems, spans } = await engines.editor
      .ask("analyse", { draft }, [opened])
      .catch((error) => {
        const message = messageOf(error);
        const problem: Problem = { at: [0, 0], isError: true, code: "", message, fixes: [] };
        return { problems: [problem], spans: [] };
      });
    const all = problems.map((problem) => shown(problem, doc));
    if (view.state.doc === doc) {
      view.dispatch({ effects: recolour.of(spans) });
      client.onProblems(all);
    }
    return all;
  };

  const complete = async (context: CompletionContext) => {
    if (!context.explicit && !context.matchBefore(/[\w.%@"]/)) return null;
    const [draft, opened] = client.draft(context.state.doc.toString());
    const found = await engines.editor.ask("complete", { draft, at: context.pos }, [opened]);
    if (!found) return null;
    const options = found.items.map(({ label, detail, pieces }) =>
      snippetCompletion(template(pieces), {
        label,
        ...(detail && { info: () => preformatted(detail) }),
      }),
    );
    return { from: found.at[0], to: found.at[1], options, filter: false };
  };

  const hover = async (view: EditorView, at: number) => {
    const [draft, opened] = client.draft(view.state.doc.toString());
    const found = await engines.editor.ask("hover", { draft, at }, [opened]);
    if (!found) return null;
    return {
      pos: found.at[0],
      end: found.at[1],
      create: () => ({ dom: preformatted(found.text) }),
    };
  };

  const overloads = (text: string, at: number) => {
    const [draft, opened] = client.draft(text);
    return engines.editor.ask("overloads", { draft, at }, [opened]);
  };

  return [
    lintGutter(),
    base("Assembly text", []),
    history(),
    highlightActiveLineGutter(),
    keymap.of([...historyKeymap, ...lintKeymap]),
    linter(check, { delay: PAUSE }),
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(hover),
    hints(overloads),
  ];
}
