// The ways in which files and text come and go.

import { useState } from "preact/hooks";
import { useDesk } from "../desk";
import { fromPicker } from "../files/gather";
import type { View } from "../route";

interface PickerProps {
  label: string;
  folder?: boolean;
  primary?: boolean;
  side?: 0 | 1;
}

export function Picker({ label, folder = false, primary = false, side }: PickerProps) {
  const { take } = useDesk();
  const pick = (input: HTMLInputElement) => {
    if (input.files?.length) take(fromPicker(input.files), side);
    // Otherwise the same file couldn't be picked again.
    input.value = "";
  };
  return (
    <label class={primary ? "button primary" : "button"}>
      {label}
      <input
        type="file"
        class="unseen"
        multiple
        {...(folder && { webkitdirectory: true })}
        onChange={(event) => pick(event.currentTarget)}
      />
    </label>
  );
}

export function SampleButton({ view }: { view: View }) {
  const { takeSample } = useDesk();
  return (
    <button type="button" onClick={() => takeSample(view)}>
      Try a sample
    </button>
  );
}

export function download(name: string, text: string): void {
  const anchor = document.createElement("a");
  anchor.download = name;
  anchor.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  anchor.click();
  setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
}

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [outcome, setOutcome] = useState<string>();
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      setOutcome("The browser refused");
    }
    setTimeout(() => setOutcome(undefined), 1500);
  };
  return (
    <button type="button" onClick={copy} aria-live="polite">
      {outcome ?? label}
    </button>
  );
}
