type StateValue = string | number | boolean | null | readonly StateValue[] | StateData;

export interface StateData {
  readonly [key: string]: StateValue | undefined;
}

/** What a comment of ours remembers between runs. Anyone can read it. */
export interface State {
  /** Lower-case words with hyphens, such as `triage`. */
  kind: string;
  data?: StateData;
}

/** Room for the findings that a review carries from one push to the next. */
export const MAX_MARKER_LENGTH = 16_384;

const MARKER = /^<!-- sallyport:v1 ([a-z][a-z0-9-]{0,63})(?: (\{[^<>\r\n]*\}))? -->(?:\r?\n|$)/;

/** Anything that could close the HTML comment, or mean something to a bot that reads the raw body. */
const NEEDS_ESCAPE = /[^ -~]|[<>@#&`]|-(?=-)/g;

function escapeForJson(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function markerOf({ kind, data = {} }: State): string {
  const json = JSON.stringify(data).replace(NEEDS_ESCAPE, escapeForJson);
  const marker = `<!-- sallyport:v1 ${kind}${json === '{}' ? '' : ` ${json}`} -->`;
  if (MARKER.exec(marker)?.[1] !== kind) throw new Error(`"${kind}" cannot be the kind of a comment's state.`);
  if (marker.length > MAX_MARKER_LENGTH) {
    throw new Error(`The state of a "${kind}" comment is longer than ${MAX_MARKER_LENGTH} characters.`);
  }
  return marker;
}

/** The state on a comment's first line. It is only as good as the comment's author, whom the caller checks. */
export function readState(body: string): Required<State> | undefined {
  const [, kind, json = '{}'] = MARKER.exec(body) ?? [];
  if (kind === undefined) return undefined;
  try {
    return { kind, data: JSON.parse(json) };
  } catch {
    return undefined;
  }
}

/** The body with this state on its first line, in place of any that it had. */
export function withState(body: string, state: State): string {
  return `${markerOf(state)}\n${body.replace(MARKER, '')}`;
}
