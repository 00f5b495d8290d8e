import { canHold, type Facts, FOREIGN, PRESENT, type Value } from './condition.ts';
import type { Node } from './yaml.ts';

/** One way in which someone without write access reaches a job or a step. */
export interface Way {
  /** Missing where the triggers are not known: in a hunk, an action or a reusable workflow. */
  event?: string;
  action?: string;
  /** What may stand in the way, though the files cannot show that it holds. */
  hurdle?: string;
}

const PULL_REQUEST = ['opened', 'synchronize', 'reopened', 'edited', 'closed', 'ready_for_review'];
const POST = ['created', 'edited'];

/** What anyone can do to a public repository. */
const OPEN_ACTIONS: ReadonlyMap<string, readonly string[]> = new Map([
  ['issues', ['opened', 'edited', 'closed', 'reopened']],
  ['issue_comment', POST],
  ['discussion', POST],
  ['discussion_comment', POST],
  ['pull_request', PULL_REQUEST],
  ['pull_request_target', PULL_REQUEST],
  ['pull_request_review', ['submitted', 'edited']],
  ['pull_request_review_comment', POST],
  ['workflow_run', ['completed', 'requested', 'in_progress']],
  ['fork', ['']],
  ['watch', ['started']],
]);

const LABEL = 'a label that a maintainer sets';

export function waysIn(on: Node): Way[] {
  return on.names().flatMap((event): Way[] => {
    const open = OPEN_ACTIONS.get(event);
    if (!open) return [];
    const listed = on
      .get(event, 'types')
      .names()
      .map((type) => type.toLowerCase());
    const types = listed.length > 0 ? listed : open === PULL_REQUEST ? open.slice(0, 3) : open;
    return types.flatMap((action) => {
      if (action === 'labeled') return [{ event, action, hurdle: LABEL }];
      return open.includes(action) ? [{ event, action }] : [];
    });
  });
}

export function behind(hurdle: string, ways: readonly Way[]): Way[] {
  return ways.map((way) => ({ hurdle, ...way }));
}

const NAME_OF_STRANGER =
  /^github\.(?:actor|actor_id|triggering_actor)$|\.(?:sender|user|actor|triggering_actor|head\.repo\.owner|head_repository\.owner)\.(?:login|id)$|\.(?:head\.repo|head_repository)\.(?:full_name|id)$/;
const SUBJECTS: Record<string, RegExp> = {
  issue: /^issue/,
  comment: /comment$/,
  pull_request: /^pull_request/,
  review: /^pull_request_review$/,
  discussion: /^discussion/,
  workflow_run: /^workflow_run$/,
  inputs: /^workflow_dispatch$/,
};

function factOf(path: string, { event, action }: Way, association: string, labelled: boolean): Value {
  if (path === 'github.event_name') return event;
  if (path === 'github.event.action') return action;
  const subject = /^github\.event\.(\w+)/.exec(path)?.[1] ?? '';
  if (event && Object.hasOwn(SUBJECTS, subject) && !SUBJECTS[subject]?.test(event)) return '';
  // A stranger can comment on a maintainer's issue, so its author proves nothing.
  const onOthersPost = /comment$|review$/.test(event ?? '') && /^(?:issue|pull_request|discussion)$/.test(subject);
  if (path.endsWith('.author_association')) return onOthersPost ? undefined : association;
  if (NAME_OF_STRANGER.test(path)) return onOthersPost ? undefined : FOREIGN;
  if (/\.(?:head\.repo|head_repository)\.fork$/.test(path)) return onOthersPost ? undefined : true;
  if (/\.labels\.\*\.name$/.test(path)) return labelled ? undefined : [];
  if (subject === 'label') return action === 'labeled' || !event ? undefined : '';
  if (path === 'github.event.pull_request.merged') return false;
  if (path === 'github.event.repository.private') return false;
  if (/\.(?:sender|user)\.type$/.test(path)) return 'User';
  return path === `github.event.${subject}` && event ? PRESENT : undefined;
}

/** A merged typo fix makes anyone a contributor. */
const ASSOCIATIONS = ['NONE', 'FIRST_TIME_CONTRIBUTOR', 'CONTRIBUTOR'];
const UPSTREAM_EVENTS = ['pull_request', 'pull_request_target', 'issues', 'issue_comment'];

function passes(condition: string, way: Way, labelled: boolean, known: Facts): boolean {
  const associations = /author_association/i.test(condition) ? ASSOCIATIONS : ['NONE'];
  const upstreams = way.event === 'workflow_run' || !way.event ? UPSTREAM_EVENTS : [''];
  return associations.some((association) =>
    upstreams.some((upstream) =>
      canHold(condition, (path) =>
        path === 'github.event.workflow_run.event'
          ? upstream
          : (known(path) ?? factOf(path, way, association, labelled)),
      ),
    ),
  );
}

/** The ways that an `if` leaves open. `known` adds facts about one way, such as the jobs that it skips. */
export function through(condition: string, ways: readonly Way[], known?: (way: Way) => Facts): readonly Way[] {
  if (condition === '') return ways;
  return ways.flatMap((way) => {
    const facts = known?.(way) ?? ((): Value => undefined);
    if (passes(condition, way, false, facts)) return [way];
    return passes(condition, way, true, facts) ? behind(LABEL, [way]) : [];
  });
}

const ASKS_WHO =
  /getCollaboratorPermissionLevel|collaborators\/|checkCollaborator|(?:check|get)MembershipForUser|\/memberships?\/|\/members\/|author_?association|isCrossRepository|(?:allowed|authori[sz]ed|trusted)_(?:users|actors)/i;
const ASKING_ACTION = /permission|membership|team|authori[sz]|slash-command|^github\/(?:command|branch-deploy)/i;

/** A step whose code is out of sight may still say what it is for, as `fail_unless_maintainer_approved.py` does. */
const GATE_WORDS =
  /maintainer|collaborator|(?<![a-z])(?:approv(?:ed|al)|authori[sz](?:ed|ation)|trusted|safe.to.test)(?![a-z])/i;

/** Whether a step's whole work is one file of the repository. */
function runsOneFile(step: Node): boolean {
  const run = step.get('run').text.trim();
  return (
    step.get('uses').text.startsWith('./') || (!run.includes('\n') && /^\.\/|\.(?:sh|py|[cm]?[jt]s|rb)\b/.test(run))
  );
}

const namesAGate = (step: Node): boolean =>
  runsOneFile(step) && GATE_WORDS.test(['run', 'uses', 'name'].map((key) => step.get(key).text).join(' '));

/**
 * A job that runs one of the default branch's scripts and hands nothing on can only be there to fail. Its code is out
 * of sight, so whether it stops a stranger is in doubt.
 */
export function mayBeGate(job: Node): boolean {
  const prepares = (step: Node): boolean =>
    /^actions\/(?:checkout|setup-)/.test(step.get('uses').text) && !step.get('with', 'ref').exists;
  const work = job.get('steps').items.filter((step) => !prepares(step));
  return work.length === 1 && work.every(runsOneFile) && !job.get('outputs').exists;
}

/** The ways that are left after a step which looks up who started the run. */
export function afterStep(step: Node, ways: readonly Way[]): readonly Way[] {
  if (ways.length === 0) return ways;
  // gh-aw's own test of the actor's role, which every later job depends on.
  const roles = step.get('env', 'gh_aw_required_roles').text;
  if (roles !== '') return /\b(?:read|all)\b/.test(roles) ? ways : [];
  const code = [step.get('run'), step.get('with', 'script'), step.get('env')].flatMap((node) => node.scalars());
  const asks = ASKING_ACTION.test(step.get('uses').text) || code.some(({ text }) => ASKS_WHO.test(text));
  const refuses = /\bexit 1\b|setFailed/.test(step.get('run').text + step.get('with', 'script').text);
  const condition = step.get('if').text.replace(/^\s*\$\{\{|\}\}\s*$/g, '');
  if (refuses && !asks && condition !== '') return through(`!(${condition})`, ways);
  const asksActor = refuses && code.some(({ text }) => /github[._]actor|user\.login|context\.actor/i.test(text));
  return asks || asksActor || namesAGate(step) ? behind("a step's test of who started the run", ways) : ways;
}

/** The way to report: one with nothing in it, if there is one. */
export function easiest(ways: readonly Way[]): Way | undefined {
  return ways.find(({ hurdle }) => !hurdle) ?? ways[0];
}

export function describeWay({ event, hurdle }: Way): string {
  return `A stranger can start this job${event ? ` (${event})` : ''}${hurdle ? ` if they get past ${hurdle}` : ''}`;
}
