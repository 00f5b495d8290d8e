import { realpathSync } from 'node:fs';
import { homeOf } from '../../config/hook-files.ts';
import { checkoutAround } from '../../git/checkout.ts';
import { launchOf } from '../../setup/hooks/launch.ts';
import { planHooks } from '../../setup/hooks/plan.ts';
import { proveHook } from '../../setup/hooks/prove.ts';
import { HOSTS } from '../../setup/hooks/record.ts';
import { Workspace } from '../../setup/workspace.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT } from '../command.ts';
import { carryOut, DRY_RUN_FLAG } from '../install.ts';

export default defineCommand({
  flags: {
    agent: {
      type: 'string',
      choices: HOSTS,
      multiple: true,
      help: 'Install for this agent, not for all that are in use',
    },
    user: { type: 'boolean', help: 'Install into your own settings, for every project' },
    remove: { type: 'boolean', help: 'Take the hooks out again' },
    ...DRY_RUN_FLAG,
  },
  examples: ['sallyport init hooks --user', 'sallyport init hooks --agent claude --agent git'],
  async run({ agent, user = false, remove = false, 'dry-run': dryRun }, _operands, io) {
    const { env } = io;
    const root = user ? realpathSync(homeOf(env)) : checkoutAround(io.cwd);
    if (root === undefined) throw new UserError('This is not a git repository.', 'Run it in one, or add --user.');
    const request = { root, env, user, remove, hosts: agent, launch: launchOf(io.self, user ? undefined : root, env) };
    const workspace = new Workspace(root, env);
    const { plan, hosts } = await planHooks(request, workspace);
    const isShared = !user && plan.steps.some(({ path }) => !/^\.(?:git|\.)\//.test(path));
    await carryOut(plan, workspace, { dryRun, io, isShared });
    if (dryRun || remove) return EXIT.passed;
    const isLeftToThePerson = plan.steps.some(({ verb }) => verb === 'kept');
    const proven = hosts.filter((host) => host !== 'git' || !isLeftToThePerson);
    for (const host of proven) await proveHook(host, request);
    if (proven.length > 0)
      io.stdout.write(`\nTried with a made-up token, which was denied for ${proven.join(', ')}.\n`);
    return EXIT.passed;
  },
});
