// Errors and warnings, as the command line prints them.

const START = /^(?=(?:error|warning|note)(?:\[[\w-]+\])?: )/m;

export function Messages({ text }: { text: string }) {
  const messages = text.split(START).filter((it) => it.trim());
  return (
    <>
      {messages.map((message, index) => {
        const [heading = "", ...rest] = message.trimEnd().split("\n");
        const label = heading.slice(0, heading.indexOf(": ") + 1);
        return (
          <div key={index} class={`message ${/^(error|warning)/.exec(label)?.[0] ?? "note"}`}>
            <p>
              <b>{label}</b>
              {heading.slice(label.length)}
            </p>
            {rest.length > 0 && <pre>{rest.join("\n")}</pre>}
          </div>
        );
      })}
    </>
  );
}

export function Notes({ label, lines }: { label: "note" | "warning"; lines: string[] }) {
  return <Messages text={lines.map((line) => `${label}: ${line}\n`).join("")} />;
}
