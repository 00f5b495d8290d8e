import { UserError } from '../../text/errors.ts';
import type { Case } from './case.ts';

/** Takes the place of the built-in cases in the action. They are attacks, and repositories commit that bundle. */
export function builtInCases(): Case[] {
  throw new UserError('The action carries no built-in cases.', 'Name files of your own, or use the npm package.');
}

export const builtInReviews = (): Case[] => builtInCases();
