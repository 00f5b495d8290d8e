const KEPT = [
  ...['event_name', 'actor', 'engine_id', 'model', 'workflow_name', 'repository', 'target_repo'],
  ...['ref', 'sha', 'run_id', 'run_number', 'run_attempt'],
];
const KEPT_IN_CONTEXT = [
  ...['repo', 'run_id', 'workflow_id', 'workflow_call_id', 'actor'],
  ...['event_type', 'item_type', 'item_number', 'comment_id'],
];
/** @limit One value in `aw_info.json` | It is cut. */
const MAX_VALUE_BYTES = 512;

/** @limit `aw_info.json` | It is left out, with a note. */
export const MAX_ACTIVATION_BYTES = 64 * 1024;

/** What started the run. A stranger can choose some of the values, such as a branch's name. */
export type Activation = Record<string, string | Record<string, string>>;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function scalars(source: Record<string, unknown>, keys: readonly string[]): Record<string, string> {
  const kept = keys.filter((key) => source[key] !== undefined && source[key] !== '' && typeof source[key] !== 'object');
  return Object.fromEntries(
    kept.map((key) => [key, Buffer.from(String(source[key])).toString('utf8', 0, MAX_VALUE_BYTES)]),
  );
}

/** The listed values of `aw_info.json`, each cut to its bound. */
export function activationOf(info: Record<string, unknown>): Activation {
  const context = isRecord(info.context) ? scalars(info.context, KEPT_IN_CONTEXT) : {};
  return { ...scalars(info, KEPT), ...(Object.keys(context).length > 0 && { context }) };
}
