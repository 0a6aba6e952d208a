// The user's texts, of which one is in the editor.

import { useEffect, useState } from "preact/hooks";
import { useDesk } from "../desk";
import { forget, newSheet, type Sheet, store, stored } from "../editor/drafts";
import { Bench } from "./bench";

function first(others: Sheet[]): Sheet {
  return newSheet({ name: "hello", text: STARTERS.hello ?? "" }, others);
}

export function Write() {
  const { toEdit, change, edition } = useDesk();
  const [sheets, setSheets] = useState(() => {
    const kept = stored();
    return kept.length > 0 || toEdit ? kept : [first([])];
  });
  const [chosen, choose] = useState<string>();
  const [unkept, setUnkept] = useState<string[]>([]);
  const sheet = sheets.find((it) => it.id === chosen) ?? sheets.at(-1);

  const put = (changed: Sheet) => {
    setSheets((all) =>
      all.some((it) => it.id === changed.id)
        ? all.map((it) => (it.id === changed.id ? changed : it))
        : [...all, changed],
    );
    choose(changed.id);
    const failed = store(changed) ? [] : [changed.id];
    setUnkept((ids) => [...ids.filter((id) => id !== changed.id), ...failed]);
  };
  useEffect(() => {
    if (!toEdit) return;
    const same = sheets.find((it) => it.name === toEdit.name && it.text === toEdit.text);
    put(same ? { ...same, ...toEdit } : newSheet(toEdit, sheets));
    change({ toEdit: undefined });
  }, [toEdit]);
  useEffect(() => {
    if (unkept.length === 0) return;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [unkept]);
  if (!sheet) return null;

  const remove = () => {
    if (!confirm(`Delete ${sheet.name}? This can't be undone.`)) return;
    forget(sheet);
    const others = sheets.filter((it) => it !== sheet);
    setSheets(others.length > 0 ? others : [first([])]);
    setUnkept(unkept.filter((id) => id !== sheet.id));
  };
  const rename = () => {
    const name = prompt("The name of the text, and of its asset", sheet.name)?.trim();
    const others = sheets.filter((it) => it !== sheet);
    if (name) put({ ...sheet, name: newSheet({ name, text: "" }, others).name });
  };
  const start = (select: HTMLSelectElement) => {
    put(newSheet({ name: select.value, text: STARTERS[select.value] ?? "" }, sheets));
    select.value = "";
  };
  return (
    <div class="column">
      <div class="bar">
        <select
          aria-label="Text"
          value={sheet.id}
          onChange={(event) => choose(event.currentTarget.value)}
        >
          {sheets.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </select>
        <select aria-label="New text" onChange={(event) => start(event.currentTarget)}>
          <option value="">New…</option>
          {Object.keys(STARTERS).map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <button type="button" onClick={rename}>
          Rename
        </button>
        <button type="button" onClick={remove}>
          Delete
        </button>
        <span class="dim small">
          {unkept.includes(sheet.id)
            ? "This browser can't keep it: download it"
            : "Kept in this browser"}
        </span>
      </div>
      <Bench key={`${sheet.id} ${edition}`} sheet={sheet} onChange={put} />
    </div>
  );
}
