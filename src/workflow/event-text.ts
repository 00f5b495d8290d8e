import type { Source } from './sources.ts';

/** A part of an event that holds free text. */
interface TextField {
  keys: readonly string[];
  /** The triggers that fill it. */
  events: RegExp;
  multiline: boolean;
  /** Set by someone with write access, though often copied from what strangers wrote. */
  secondHand: boolean;
}

function fields(events: RegExp, prefix: string, paths: string, secondHand = false): TextField[] {
  return paths.split(' ').map((path) => {
    const multiline = /(?:body|message|diff_hunk|\*)$|body\.from$/.test(path);
    return { keys: `github.${prefix}${path}`.split('.'), events, multiline, secondHand };
  });
}

const COMMIT = 'message author.name author.email committer.name committer.email';
const PULL_REQUEST = /^pull_request/;

const TEXT_FIELDS: readonly TextField[] = [
  ...fields(/^issue/, 'event.issue.', 'body title'),
  ...fields(/comment$/, 'event.comment.', 'body path diff_hunk'),
  ...fields(PULL_REQUEST, 'event.pull_request.', 'body title head.ref head.label'),
  ...fields(PULL_REQUEST, 'event.pull_request.head.repo.', 'description homepage default_branch'),
  ...fields(/^pull_request(?:_target)?$/, '', 'head_ref'),
  ...fields(/^pull_request_review$/, 'event.review.', 'body'),
  ...fields(/^discussion/, 'event.', 'discussion.body discussion.title answer.body'),
  ...fields(/^(?:issue|pull_request|discussion)/, 'event.changes.', 'body.from title.from'),
  ...fields(/^push$/, 'event.head_commit.', COMMIT),
  ...fields(/^push$/, 'event.commits.*.', COMMIT),
  ...fields(/^merge_group$/, 'event.merge_group.head_commit.', COMMIT),
  ...fields(/^workflow_run$/, 'event.workflow_run.head_commit.', COMMIT),
  ...fields(/^workflow_run$/, 'event.workflow_run.', 'head_branch display_title head_repository.description'),
  ...fields(/^workflow_run$/, 'event.workflow_run.', 'pull_requests.*.head.ref', true),
  ...fields(/^check_suite$/, 'event.check_suite.', 'head_branch head_commit.message'),
  ...fields(/^gollum$/, 'event.pages.*.', 'page_name title'),
  ...fields(/^fork$/, 'event.forkee.', 'description homepage default_branch'),
  ...fields(/^release$/, 'event.release.', 'body name', true),
  ...fields(/^repository_dispatch$/, 'event.client_payload.', '*', true),
];

const ROOT_OF_TEXT = /^github(?:$|\.(?:event|head_ref|\*)(?![\w-]))/;

function covers(read: readonly string[], json: boolean | undefined, held: readonly string[]): boolean {
  // Without toJSON an object is printed as the word "Object".
  if (read.length < held.length ? !json : read.length > held.length && held.at(-1) !== '*') return false;
  return read.every((key, at) => at >= held.length || key === held[at] || key === '*' || held[at] === '*');
}

export interface EventText {
  multiline: boolean;
  /** Why a stranger may not be able to choose it. */
  doubt?: string;
}

/** Whether a source carries text from outside. `triggers` is missing where they are not known. */
export function eventTextOf(source: Source, triggers: readonly string[] | undefined): EventText | undefined {
  if (source.kind === 'fetched') return { multiline: true };
  if (source.kind !== 'context' || !ROOT_OF_TEXT.test(source.name)) return undefined;
  const keys = source.name.split('.');
  const read = TEXT_FIELDS.filter((field) => covers(keys, source.json, field.keys));
  const filled = read.filter(({ events }) => triggers?.some((name) => events.test(name)) ?? true);
  const multiline = read.some((field) => field.multiline);
  if (filled.some(({ secondHand }) => !secondHand)) return { multiline };
  if (filled.length > 0) return { multiline, doubt: 'It takes write access to set that text.' };
  return read.length > 0 ? { multiline, doubt: 'No event that runs this step fills in that text.' } : undefined;
}
