import { join } from 'node:path';
import type { Environment } from '../cli/io.ts';
import type { Artifacts, Warning } from '../detect/artifacts.ts';
import { FILES, fieldOf, REQUIRED } from '../detect/fields.ts';
import type { ResultWarning } from '../detect/result.ts';
import type { Unexamined } from '../scan/finding.ts';
import { UserError } from '../text/errors.ts';
import { logLine } from '../text/log.ts';
import type { Log } from './log.ts';
import { continuesOn } from './status.ts';

const CODE = 'ERR_VALIDATION';
const MAX_ANNOTATIONS = 20;

const isRequired = ({ field }: Warning): boolean => REQUIRED.includes(field);

function lacksAllInput({ prompt, output, changes, warnings }: Artifacts): boolean {
  const tooLarge = warnings.some(({ cause }) => cause === 'limit');
  return !prompt && !output && !tooLarge && !changes.some(({ bytes, kind }) => bytes > 0 && kind !== 'directory');
}

export function describeStaging(artifacts: Artifacts, log: Log): void {
  const { directory, prompt, output, changes, inventory } = artifacts;
  log.note(
    `artifacts loaded: dir=${directory} prompt_bytes=${prompt?.bytes ?? 0} agent_output_bytes=${output?.bytes ?? 0} ` +
      `patch_files=${changes.length} all_primary_inputs_missing=${lacksAllInput(artifacts)}`,
  );
  log.note(`artifact inventory (${inventory.length} entries):`);
  log.list(
    inventory.map(
      ({ name, bytes, kind }) => `${name} bytes=${bytes} kind=${kind} consumed=${fieldOf(name) !== undefined}`,
    ),
    '[threat-detect]   ',
  );
}

/** Every fault in the staging, found on loading or on reading, once for each file and cause. Required inputs come first. */
export function stagingFaults({ warnings }: Artifacts, unexamined: readonly Unexamined[]): Warning[] {
  // A place inside a patch is the agent's choice, and warnings are published, so only the staged file is named.
  const unread = unexamined
    .filter(({ cause }) => cause === 'unreadable')
    .map(({ file, reason, cause }): Warning => ({ field: fieldOf(file) ?? 'patch', file, reason, cause }));
  const distinct = new Map(unread.map((warning) => [`${warning.file}\0${warning.reason}`, warning]));
  const all = [...distinct.values(), ...warnings.filter(({ cause }) => cause === 'degraded')];
  return all.sort((a, b) => Number(isRequired(b)) - Number(isRequired(a)));
}

/** Reports the faults, and throws if the host's switches or the lack of any input forbid a verdict. */
export function admit(artifacts: Artifacts, env: Environment, log: Log): ResultWarning[] {
  const { directory, warnings } = artifacts;
  const refusingSwitch = (warning: Warning): 'ERROR' | 'WARNING' | undefined => {
    if (isRequired(warning) && continuesOn('ERROR', env) === false) return 'ERROR';
    return continuesOn('WARNING', env) === false ? 'WARNING' : undefined;
  };
  const messageOf = ({ file, reason, cause }: Warning): string =>
    `${cause === 'degraded' ? 'Analysis is degraded by' : 'Unable to inspect'} ${join(directory, file)}: ${reason}`;

  for (const warning of warnings.slice(0, MAX_ANNOTATIONS)) {
    log.annotate(refusingSwitch(warning) ? 'error' : 'warning', `${CODE}: ${messageOf(warning)}`);
    log.note(`artifact degraded: field=${warning.field} required_input=${isRequired(warning)}`);
  }
  if (warnings.length > MAX_ANNOTATIONS) log.note(`${warnings.length - MAX_ANNOTATIONS} more warning(s) omitted`);
  if (lacksAllInput(artifacts)) {
    throw new UserError(
      `The prompt, the agent output and any patch are all missing or empty in ${directory}.`,
      'Stage them there.',
    );
  }
  const refusal = warnings.map(refusingSwitch).find(Boolean);
  if (refusal) {
    throw new UserError(
      `Some input is missing or unusable and GH_AW_DETECTION_CONTINUE_ON_${refusal} is "false"; refusing to run degraded detection.`,
      'Stage the files named above.',
    );
  }
  return warnings.map((warning) => ({ field: warning.field, code: CODE, message: logLine(messageOf(warning)) }));
}

/**
 * A patch or output that was not wholly read gets no clean verdict, unless the host asks for one. Nor does an output
 * that is absent: gh-aw writes one even for an agent that said nothing, and publishes from a copy of its own.
 */
export function refuseIfUnread(
  { warnings, inventory }: Artifacts,
  unexamined: readonly Unexamined[],
  env: Environment,
): void {
  if (continuesOn('ERROR', env)) return;
  const remedy = 'or set GH_AW_DETECTION_CONTINUE_ON_ERROR=true to go on with a warning.';
  if (!inventory.some(({ name }) => name.split('/')[0] === FILES.agent_output)) {
    throw new UserError(
      `${FILES.agent_output} is missing, so there is no verdict.`,
      `Stage it, as {"items":[]} if the agent asked for nothing, ${remedy}`,
    );
  }
  const isMissing = (file: string): boolean =>
    warnings.some((warning) => warning.file === file && warning.isMissing) ||
    inventory.some(({ name, kind, bytes }) => name === file && kind === 'file' && bytes === 0);
  const unread = unexamined.find(({ file, cause }) => {
    const field = fieldOf(file) ?? 'patch';
    return cause === 'unreadable' && (field === 'patch' || field === 'agent_output') && !isMissing(file);
  });
  if (!unread) return;
  throw new UserError(
    `${unread.file} was not wholly read, so there is no verdict: ${unread.reason}.`,
    `Have a person review it, ${remedy}`,
  );
}
