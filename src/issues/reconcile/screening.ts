import { Scanner } from '../../scan/scanner.ts';
import { asksToOptOut } from '../command.ts';
import { isMuted } from '../form.ts';
import type { History } from '../history.ts';
import { addLabels, hasLabel } from '../labels.ts';
import { isSecretWarning, warnOfSecret, wasModeratedSince } from '../notices.ts';
import { byMaintainer, byReporter, labelEvents, replies, textOf } from '../thread.ts';
import { reaction } from './commands.ts';
import type { Cause, Step } from './plan.ts';
import { causeOf, isFresh, isTrigger, openingOf, type Rules } from './rules.ts';

function holdsInjection(text: string): boolean {
  const scanner = new Scanner();
  scanner.scanText(text, { file: 'issue', origin: 'untrusted' });
  const { findings } = scanner.report();
  return findings.some(({ category, confidence }) => category === 'prompt_injection' && confidence === 'certain');
}

/** What the title and the body lead to as they stand. */
export function bodyLabels(history: History, { settings }: Rules): string[] {
  const { issue, names, trigger } = history;
  const wasJudged = hasLabel(issue, names.injection) || labelEvents(history, 'unlabeled', names.injection).length > 0;
  const isSuspect = !wasJudged && !byMaintainer(history, issue) && holdsInjection(textOf(history));
  return [
    ...(trigger?.hasOptedOut || isMuted(history, settings.forms) ? [names.muted] : []),
    ...(isSuspect ? [names.injection] : []),
  ];
}

/** What brought the title and the body to where they stand, if that was lately. */
function bodyCause(history: History, rules: Rules): Cause | undefined {
  const { trigger, edit, events } = history;
  if (trigger?.id === 'opened') return openingOf(history);
  const renaming = events.findLast(({ event }) => event === 'renamed');
  const causes: Cause[] = [
    openingOf(history),
    ...(edit ? [{ id: 'edited' as const, ...edit }] : []),
    ...(renaming ? [{ id: 'edited' as const, by: renaming.actor?.login, at: renaming.created_at }] : []),
  ];
  const latest = causes.reduce((a, b) => (b.at >= a.at ? b : a));
  if (trigger?.id === 'edited') return { ...latest, id: 'edited', by: trigger.by };
  return isFresh(history, latest, rules) ? latest : undefined;
}

const freshReplies = (history: History, rules: Rules): History['comments'] =>
  replies(history).filter((reply) => isFresh(history, causeOf(reply), rules));

/** The labels for an opt-out or an injection, whatever the issue waits for. One that was taken off since stays off. */
export function screeningSteps(history: History, rules: Rules): Step[] {
  const { issue, names } = history;
  const edit = bodyCause(history, rules);
  const ofBody: Step[] =
    edit?.id === 'edited'
      ? [{ rule: 'screening', cause: edit, actions: addLabels(issue, bodyLabels(history, rules)) }]
      : [];
  const mayBeSuspect = issue.state === 'open' && !hasLabel(issue, names.injection);
  const ofComments = freshReplies(history, rules).map((reply): Step => {
    const cause = causeOf(reply);
    const optsOut = asksToOptOut(reply.body);
    const labels = [
      ...(mayBeSuspect && !byMaintainer(history, reply) && holdsInjection(reply.body ?? '') ? [names.injection] : []),
      ...(optsOut && byReporter(history, reply) ? [names.muted] : []),
    ].filter((name) => !labelEvents(history, 'unlabeled', name).some(({ created_at }) => created_at > cause.at));
    const receipt = optsOut && isTrigger(history, cause) ? [reaction(history, reply, 'eyes')] : [];
    return { rule: 'screening', cause, actions: [...addLabels(issue, labels), ...receipt] };
  });
  return [...ofBody, ...ofComments];
}

/** The warnings of pasted secrets that are still owed. */
export function warningSteps(history: History, rules: Rules): Step[] {
  const warnings = history.own.filter(isSecretWarning);
  const edit = warnings.length === 0 ? bodyCause(history, rules) : undefined;
  const warn = (cause: Cause, pastedAt: string, text: string, author?: string): Step[] =>
    wasModeratedSince(history, pastedAt)
      ? []
      : [{ rule: 'warning', cause, actions: warnOfSecret(history, rules.settings, text, author) }];
  return [
    ...(edit ? warn(edit, history.edit?.at ?? history.issue.created_at, textOf(history)) : []),
    ...freshReplies(history, rules)
      .filter((reply) => !warnings.some(({ id }) => id > reply.id))
      .flatMap((reply) =>
        warn(
          causeOf(reply),
          reply.created_at,
          reply.body ?? '',
          byReporter(history, reply) ? undefined : reply.user?.login,
        ),
      ),
  ];
}
