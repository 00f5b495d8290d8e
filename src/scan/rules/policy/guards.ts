// The places where a file of hooks or a pipeline starts Sallyport, and the settings that decide whether it does.
import { load as parseYaml } from 'js-yaml';
import { type ParseError, parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isActive } from './lines.ts';

export const STARTS_US = /\bsallyport(?:\.cjs|@[\w.^~-]+)?\\?["']?\s+(?:hook|scan|detect|check|review)\b/i;
const NAMES_US = /^(?:uses|repo|id)$/;
/** Keys that narrow when a command runs, or what becomes of its answer. */
const SWITCHES =
  /^(?:matcher|if|when|rules|type|async|enabled|disabled|timeout(?:Sec)?|failClosed|continue-on-error|allow_failure|skip|only|stages|exclude|files|args|with)$/;
/** In the settings of Claude Code and Copilot, of Gemini, and of Codex. */
export const TURNS_HOOKS_OFF = /disableAllHooks"?\s*:\s*true|^(?:features\.)?(?:codex_)?hooks\s*=\s*false/;
const MAX_VALUES = 100_000;

type Table = Record<string, unknown>;

function parse(path: string, text: string): unknown {
  if (/\.toml$/i.test(path)) return parseToml(text);
  if (!/\.json$/i.test(path)) return text.trim() === '' ? {} : parseYaml(text);
  const errors: ParseError[] = [];
  const value: unknown = parseJsonc(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors.length > 0) throw new SyntaxError('It is not JSON.');
  return value;
}

function guardsInTree(root: unknown): string[] {
  const guards: string[] = [];
  let left = MAX_VALUES;
  const visit = (value: unknown, key: string, context: readonly unknown[]): void => {
    // YAML's aliases can make a small file hold billions of values.
    if (--left < 0) throw new RangeError('It holds too many values.');
    if (typeof value === 'string') {
      const commands = value.split('\n').filter((line) => isActive(line.trim()) && STARTS_US.test(line));
      if (NAMES_US.test(key) && /sallyport/i.test(value)) commands.push(value);
      for (const command of commands) guards.push(JSON.stringify([...context, command.trim()]));
    } else if (Array.isArray(value)) for (const item of value) visit(item, key, context);
    else if (value && typeof value === 'object') {
      const entries = Object.entries(value as Table).sort(([a], [b]) => (a < b ? -1 : 1));
      const switches = entries.filter(([name]) => SWITCHES.test(name));
      for (const [name, inner] of entries) visit(inner, name, [...context, switches, name]);
    }
  };
  visit(root, '', []);
  const { disableAllHooks, hooksConfig, features } = (root ?? {}) as Record<string, Table | undefined>;
  const isOff = Boolean(disableAllHooks) || hooksConfig?.enabled === false || features?.hooks === false;
  return isOff || JSON.stringify(hooksConfig?.disabled ?? '').includes('sallyport') ? [] : guards;
}

function guardsInScript(text: string): string[] {
  const lines = text.split('\n').map((line) => line.trim());
  const end = lines.findIndex((line) => /^exit(?: 0)?$/.test(line));
  return lines.slice(0, end < 0 ? undefined : end).filter((line) => isActive(line) && STARTS_US.test(line));
}

/** One text for each start of Sallyport, which changes with anything that could stop it. A broken file starts nothing. */
export function guardsIn(path: string, text: string): string[] {
  if (!/\.(?:json|ya?ml|toml)$/i.test(path)) return guardsInScript(text);
  try {
    return guardsInTree(parse(path, text));
  } catch {
    return [];
  }
}
