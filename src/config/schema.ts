import * as z from 'zod';
import { engineSettings } from './engine.ts';
import { auditSettings, gateSettings } from './gate.ts';
import { installSettings } from './install.ts';
import { issueTables } from './issues.ts';
import { policySettings } from './policy.ts';
import { reviewSettings } from './review.ts';
import { scanSettings } from './scan.ts';
import { noteShapes } from './shapes-in-use.ts';
import { parseToml } from './toml.ts';

export const settingsSchema = z.strictObject({
  scan: scanSettings.prefault({}),
  policy: policySettings.prefault({}),
  engine: engineSettings.prefault({}),
  install: installSettings.prefault({}),
  gate: gateSettings.prefault({}),
  audit: auditSettings.prefault({}),
  review: reviewSettings.prefault({}),
  ...issueTables,
});

export type Settings = z.output<typeof settingsSchema>;

export function parseSettings(text: string, file: string): Settings {
  const settings = parseToml(settingsSchema, text, file);
  noteShapes(settings.scan.secrets);
  return settings;
}
