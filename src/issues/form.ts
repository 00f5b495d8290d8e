import type { Label } from '../config/labels.ts';
import type { Settings } from '../config/schema.ts';
import type { Action } from '../gate/actions.ts';
import type { Discussion } from '../github/discussions.ts';
import { sameName } from '../github/issues.ts';
import { digestOf } from '../text/digest.ts';
import { asksToOptOut, hasOptedOut } from './command.ts';
import { hasLabel } from './labels.ts';
import { dataOf, ofKind } from './markers.ts';
import { labelEvents, type Thread } from './thread.ts';

type Forms = Settings['forms'];
type Body = string | null | undefined;

const MAX_ASSIGNEES = 10;
const BOX = /^[-*] \[[ x]\]/i;
const TICKED_BOX = /^[-*] \[x\]/i;

const linesOf = (body: Body): string[] => (body ?? '').split(/\r\n?|\n/).map((line) => line.trim());

/** What stands under a field's heading, wherever that heading appears. */
function fieldLines(body: Body, heading: string): string[] {
  let isInside = false;
  return linesOf(body).filter((line) => {
    if (!line.startsWith('### ')) return isInside && line !== '';
    isInside = sameName(line.slice(4).trim(), heading);
    return false;
  });
}

/** A dropdown lists its choices with commas between them, and a group of boxes one a line. */
export function formLabels(body: Body, { area_field }: Forms, labels: readonly Label[]): Label[] {
  const lines = fieldLines(body, area_field).map((line) => `, ${line.replace(TICKED_BOX, '').trim().toLowerCase()}, `);
  const isChosen = (option: string): boolean => lines.some((line) => line.includes(`, ${option.toLowerCase()}, `));
  return labels.filter(({ form_options }) => form_options.some(isChosen));
}

/** By the form's box, or by the first line where there is no form. */
export function isOptedOut(body: Body, { opt_out_field }: Forms): boolean {
  return asksToOptOut(body) || fieldLines(body, opt_out_field).some((line) => TICKED_BOX.test(line));
}

/** The box, or the reporter's comment to that effect, counts even without the label, until someone lifts the mute. */
export function isMuted(thread: Thread, forms: Forms): boolean {
  const wasLifted = labelEvents(thread, 'unlabeled', thread.names.muted).length > 0;
  const { issue, comments } = thread;
  const hasAsked = isOptedOut(issue.body, forms) || hasOptedOut(comments, issue);
  return hasLabel(issue, thread.names.muted) || (hasAsked && !wasLifted);
}

/** The asker has opted out, in the discussion's body or in a comment. */
export function isUnwanted(discussion: Discussion, forms: Forms): boolean {
  return isOptedOut(discussion.body, forms) || hasOptedOut(discussion.comments, discussion);
}

/** A click on a box edits the body too, but says nothing. */
function wordsOf(body: Body): string {
  return linesOf(body)
    .map((line) => line.replace(BOX, ''))
    .join('\n')
    .trim();
}

/** Too short to give away a text that its author later takes out. */
export function fingerprintOf(body: Body): string {
  return digestOf(wordsOf(body)).slice(-6);
}

/** Whether the body is known to say the same as when we last asked a question. */
export function saysWhatItSaid({ issue, own }: Thread): boolean {
  const asked = ofKind(own, 'analysis', 'follow-up').at(-1);
  return asked !== undefined && dataOf(asked).body === fingerprintOf(issue.body);
}

/** Nobody is assigned to an issue that has, or ever had, an assignee. */
export function assignOwners({ issue, events }: Thread, areas: readonly Label[]): Action[] {
  const logins = [...new Set(areas.flatMap(({ owners }) => owners))].slice(0, MAX_ASSIGNEES);
  const wasAssigned = (issue.assignees ?? []).length > 0 || events.some(({ event }) => event === 'unassigned');
  return logins.length > 0 && !wasAssigned ? [{ kind: 'assign', issue: issue.number, logins, optional: true }] : [];
}
