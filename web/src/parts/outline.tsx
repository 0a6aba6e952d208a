// Sets the indented text of `info` and `explain` as a table, so that the words stay the library's.

export interface Section {
  heading: string;
  lines: string[];
}

/** Each line that isn't indented starts a section. */
export function sections(text: string): Section[] {
  const all: Section[] = [];
  for (const line of text.split("\n").filter(Boolean)) {
    if (line.startsWith("  ") && all.length > 0) all.at(-1)?.lines.push(line.slice(2));
    else all.push({ heading: line.trim(), lines: [] });
  }
  return all;
}

const LABELLED = /^([A-Z][A-Za-z' ]{0,40}):(?: |$)(.*)$|^(\S+) = (.*)$/;

export function Outline({ lines }: { lines: string[] }) {
  const rows = sections(lines.join("\n")).map(({ heading, lines }, index) => {
    const [, label, words, variable, value] = LABELLED.exec(heading) ?? [];
    const term = label ?? (variable && <code>{variable}</code>);
    return (
      <div key={index} class={term ? "row" : "row sentence"}>
        {term && <div class="term">{term}</div>}
        <div class={words === "none" ? "dim" : ""}>
          {value === undefined ? (words ?? heading) : <code>{value}</code>}
          {lines.map((line, number) => (
            <pre key={number} class={line.startsWith("> ") ? "fault" : ""}>
              {line}
            </pre>
          ))}
        </div>
      </div>
    );
  });
  return <div class="outline">{rows}</div>;
}
