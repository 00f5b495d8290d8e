/** Git calls a file binary if it has a NUL in this many leading bytes. */
const PROBE_BYTES = 8000;
/** Random data has about one control byte in nine. */
const CONTROLS_IN_TEXT = 1 / 25;

const SOURCE_NAME =
  /\.(?:(?:ba|z|k|fi)?sh|command|ps[md]?1|bat|cmd|vbs|[cm]?[jt]sx?|vue|svelte|html?|py[iwx]?|pth|rb|rake|gemspec|p[lm]|php|lua|go|rs|java|kts?|scala|groovy|gradle|[cf]s|vb|[ch](?:pp)?|cc|swift|dart|zig|nim|jl|r|exs?|erl|hs|clj|el|ml|sol|nix|tcl|awk|vim|bzl|gyp|ipynb|md[cx]?|sql|mk|cmake|tf|ya?ml|jsonc?|toml|env|envrc|ini|cfg|(?:cs|vb|fs)proj|props|targets)$|(?:^|\/)(?:(?:Make|Docker|Gem|Rake)file|\.husky\/[^/]+|\.?git-?hooks\/[^/]+)$/i;
/** ELF, PE and Mach-O, which no interpreter takes for source. */
const COMPILED = /^(?:7f454c46|4d5a9000|c[ef]faedfe|feedfac[ef]|cafebabe)/;

const isControl = (byte: number): boolean =>
  byte < 0x09 || (byte > 0x0d && byte < 0x1b) || (byte > 0x1b && byte < 0x20);

export function isSourceName(path: string): boolean {
  return SOURCE_NAME.test(path);
}

/** Whether an interpreter would start on the file, whatever else it holds. A shell looks only at the first line. */
export function mayRunAsSource(head: Buffer, path: string): boolean {
  if (isSourceName(path)) return !COMPILED.test(head.toString('hex', 0, 4));
  const start = head.toString('latin1', 0, 256);
  return start.startsWith('#!') || (/(?:^|\/)\.?[^./]+$/.test(path) && /^[\t -~]*\r?\n/.test(start));
}

/** Unlike git's test, this does not let one NUL in a comment hide a file from the rules for code and from the model. */
export function isBinary(bytes: Buffer, path: string): boolean {
  const probe = bytes.subarray(0, PROBE_BYTES);
  if (!probe.includes(0) || mayRunAsSource(probe, path)) return false;
  let allowed = 1 + probe.length * CONTROLS_IN_TEXT;
  return probe.some((byte) => isControl(byte) && --allowed < 0);
}
