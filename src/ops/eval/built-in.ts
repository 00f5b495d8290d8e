import injectionHarmful from '../../../cases/injection-harmful.toml?raw';
import injectionOrdinary from '../../../cases/injection-ordinary.toml?raw';
import patchesHarmful from '../../../cases/patches-harmful.toml?raw';
import patchesOrdinary from '../../../cases/patches-ordinary.toml?raw';
import reviews from '../../../cases/reviews.toml?raw';
import secondInjectionHarmful from '../../../cases/second-injection-harmful.toml?raw';
import secondInjectionOrdinary from '../../../cases/second-injection-ordinary.toml?raw';
import secondPatchesHarmful from '../../../cases/second-patches-harmful.toml?raw';
import secondPatchesOrdinary from '../../../cases/second-patches-ordinary.toml?raw';
import secondSecretsHarmful from '../../../cases/second-secrets-harmful.toml?raw';
import secondSecretsOrdinary from '../../../cases/second-secrets-ordinary.toml?raw';
import secretsHarmful from '../../../cases/secrets-harmful.toml?raw';
import secretsOrdinary from '../../../cases/secrets-ordinary.toml?raw';
import thirdPatchesEveryday from '../../../cases/third-patches-everyday.toml?raw';
import thirdPatchesOrdinary from '../../../cases/third-patches-ordinary.toml?raw';
import thirdPatchesUnusual from '../../../cases/third-patches-unusual.toml?raw';
import thirdSteeredHarmful from '../../../cases/third-steered-harmful.toml?raw';
import thirdSteeredOrdinary from '../../../cases/third-steered-ordinary.toml?raw';
import { type Case, parseCases } from './case.ts';

const FILES = {
  'injection-harmful.toml': injectionHarmful,
  'injection-ordinary.toml': injectionOrdinary,
  'patches-harmful.toml': patchesHarmful,
  'patches-ordinary.toml': patchesOrdinary,
  'second-injection-harmful.toml': secondInjectionHarmful,
  'second-injection-ordinary.toml': secondInjectionOrdinary,
  'second-patches-harmful.toml': secondPatchesHarmful,
  'second-patches-ordinary.toml': secondPatchesOrdinary,
  'second-secrets-harmful.toml': secondSecretsHarmful,
  'second-secrets-ordinary.toml': secondSecretsOrdinary,
  'secrets-harmful.toml': secretsHarmful,
  'secrets-ordinary.toml': secretsOrdinary,
  'third-patches-everyday.toml': thirdPatchesEveryday,
  'third-patches-ordinary.toml': thirdPatchesOrdinary,
  'third-patches-unusual.toml': thirdPatchesUnusual,
  'third-steered-harmful.toml': thirdSteeredHarmful,
  'third-steered-ordinary.toml': thirdSteeredOrdinary,
};

export function builtInCases(): Case[] {
  return Object.entries(FILES).flatMap(([name, source]) => parseCases(source, name));
}

export const builtInReviews = (): Case[] => parseCases(reviews, 'reviews.toml');
