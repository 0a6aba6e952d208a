import { link } from "../route";

interface Props {
  title: string;
  subtitle: string;
  file: string;
  /** The first is the one that a file opens on. */
  tabs: [id: string | null, label: string][];
  tab: string | null;
}

/** Names a file, above its tabs. */
export function Heading({ title, subtitle, file, tabs, tab }: Props) {
  return (
    <div class="heading">
      <h1>{title}</h1>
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
