import type { ComponentChildren } from "preact";
import { link } from "../route";

interface Props {
  title: string;
  subtitle: string;
  file: string;
  /** The first is the one that a file opens on. */
  tabs: [id: string | null, label: string][];
  tab: string | null;
  /** What can be done with the file elsewhere. */
  children?: ComponentChildren;
}

/** Names a file, above its tabs. */
export function Heading({ title, subtitle, file, tabs, tab, children }: Props) {
  return (
    <div class="heading">
      <div class="actions">
        <h1 class="grows">{title}</h1>
        {children}
      </div>
      <p class="dim small">{subtitle}</p>
      <nav class="tabs" aria-label="Forms">
        {tabs.map(([id, label]) => (
          <a
            key={label}
            href={link("read", { file, tab: id })}
            aria-current={id === tab ? "page" : undefined}
          >
            {label}
          </a>
        ))}
      </nav>
    </div>
  );
}
