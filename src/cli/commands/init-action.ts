import { resolve } from 'node:path';
import { planHostedAction } from '../../setup/action/hosted.ts';
import { Workspace } from '../../setup/workspace.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT } from '../command.ts';
import { carryOut, DRY_RUN_FLAG, readBuild } from '../install.ts';

export default defineCommand({
  operands: '[DIR]',
  flags: DRY_RUN_FLAG,
  examples: ['sallyport init action ../sallyport-action'],
  async run({ 'dry-run': dryRun }, [directory = '.', ...others], io) {
    if (others.length > 0) throw new UserError('init action takes one folder.', "Name the hosting repository's root.");
    const workspace = new Workspace(resolve(io.cwd, directory), io.env);
    await carryOut(await planHostedAction(workspace, await readBuild(io)), workspace, { dryRun, io });
    return EXIT.passed;
  },
});
