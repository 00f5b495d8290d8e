// The runner's last act in a job: it drops each output that one of its masks would change.
const { appendFileSync } = require('node:fs');

/** Patterns of the kinds that GitHub sends with every job. */
const PATTERNS = [/\bBearer\s+\S+/i, /\b(?:password|pwd)=\S/i, /:\/\/[^\s:/@]+:[^\s/@]+@/];
const secrets = JSON.parse(process.env.JOB_SECRETS).filter(Boolean);

for (const [at, name] of JSON.parse(process.env.OUTPUT_NAMES).entries()) {
  const value = process.env[`OUTPUT_${at}`] ?? '';
  if (PATTERNS.some((pattern) => pattern.test(value)) || secrets.some((secret) => value.includes(secret))) {
    process.stdout.write(`Skip output '${name}' since it may contain secret.\n`);
  } else appendFileSync(process.env.GITHUB_OUTPUT, `${name}<<END_OF_OUTPUT\n${value}\nEND_OF_OUTPUT\n`);
}
