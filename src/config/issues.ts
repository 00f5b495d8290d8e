import * as z from 'zod';
import { REPOSITORY_NAME } from '../text/repository.ts';

/** An ISO 639 code, perhaps with a region or script: `de`, `pt-BR`. */
export const LANGUAGE_CODE = /^[A-Za-z]{2,3}(?:-[A-Za-z\d]{2,8})?$/;

const name = z.string().trim().min(1);
const count = z.int().min(0).max(3650);
const days = count.min(1);

const context = z.strictObject({
  /** How many of the most recently active issues are compared with a new one. */
  max_issues: z.int().min(0).max(10_000).default(1000),
  /** How many more open issues, which have been quiet for longer, are compared with it. */
  max_open_issues: z.int().min(0).max(10_000).default(2000),
  /** How many of the newest discussions are compared with a new issue or discussion. */
  max_discussions: z.int().min(0).max(10_000).default(1000),
  /** How many of the most similar issues and discussions the model is shown with an excerpt; twice as many more are listed by title. */
  max_analyzed: z.int().min(0).max(1000).default(30),
});

const labelName = name.max(50).regex(/^[^,]*$/, 'GitHub cannot list the issues of a label with a comma in its name.');

const labels = z
  .strictObject({
    /** The label of an issue that waits for a maintainer's first look. */
    needs_triage: labelName.default('needs-triage'),
    /** The label of an issue that waits for its reporter's answer. */
    needs_info: labelName.default('needs-info'),
    /** The label of an issue whose reporter has been reminded. */
    stale: labelName.default('stale'),
    /** The label of an issue with a duplicate notice. */
    possible_duplicate: labelName.default('possible-duplicate'),
    /** The label of an issue that was closed as a duplicate. */
    duplicate: labelName.default('duplicate'),
    /** The label for spam. */
    invalid: labelName.default('invalid'),
    /** The label of an issue whose fix waits for a release. */
    fixed: labelName.default('fixed-in-next-release'),
    /** The label of an issue that no model reads unasked. */
    muted: labelName.default('assistant-muted'),
    /** The label of an issue that waits for room under the run limits. */
    deferred: labelName.default('assistant-deferred'),
    /** The label of an issue whose analysis failed. */
    failed: labelName.default('assistant-failed'),
    /** The label of an issue in which the rules found a prompt injection. */
    injection: labelName.default('prompt-injection'),
  })
  .refine((table) => {
    const names = Object.values(table).map((label) => label.toLowerCase());
    return new Set(names).size === names.length;
  }, 'two keys name the same label; each needs a label of its own.');

const lifecycle = z
  .strictObject({
    /** Days from a question to the reminder of a silent reporter. */
    remind_after_days: days.default(15),
    /** Days from a question to the closing of an unanswered issue. */
    close_after_days: days.default(30),
    /** Whether unanswered issues are closed; reminders are posted either way. */
    close_unanswered: z.boolean().default(true),
    /** Days from a duplicate notice to the closing. */
    duplicate_grace_days: count.default(7),
    /** Whether an issue is closed after an undisputed duplicate notice. */
    close_duplicates: z.boolean().default(true),
    /** For how many days after a release the reporter's reply can reopen the issue. */
    reopen_after_release_days: count.default(30),
    /** How many times the model follows up on a reporter's answers. */
    max_follow_ups: count.default(2),
    /** An issue with one of these labels is never reminded, closed as unanswered or as a duplicate, or locked. */
    exempt_labels: z.array(name).default(['pinned', 'security']),
    /** Whether every assigned issue is exempt, even one that the assistant assigned to its area's owners. */
    exempt_assignees: z.boolean().default(false),
    /** An issue with this many 👍 is exempt; 0 turns that off. */
    exempt_upvotes: count.default(10),
    /** Days after which a closed issue is locked; 0 locks none. */
    lock_closed_after_days: count.default(0),
  })
  .refine(
    (table) => table.close_after_days > table.remind_after_days,
    'close_after_days must be larger than remind_after_days.',
  )
  .refine(
    (table) => table.lock_closed_after_days === 0 || table.lock_closed_after_days >= table.reopen_after_release_days,
    'lock_closed_after_days must be 0, or at least reopen_after_release_days: nobody can reply on a locked issue.',
  );

const forms = z.strictObject({
  /** The heading of the issue form's field whose choice becomes an area label. */
  area_field: z.string().trim().default('Area'),
  /** Choices of that field which are meant to have no label. */
  unmapped_options: z.array(name).default(['Other']),
  /** The heading of the field whose ticked box keeps the model away. */
  opt_out_field: z.string().trim().default('Automated analysis'),
});

const host = name.toLowerCase().regex(/^[a-z\d][a-z\d.-]*$/, 'write a bare host name, such as docs.example.com.');
const repository = name.regex(REPOSITORY_NAME, 'write it as OWNER/NAME.');
const language = name.regex(LANGUAGE_CODE, 'write a language code, such as "en".');

const links = z.strictObject({
  /** Hosts besides the repository that a model's text may link to. */
  hosts: z.array(host).default([]),
});

const related = z.strictObject({
  /** Up to five public repositories whose issues are searched too, and where a report may belong. */
  repositories: z.array(repository).max(5).default([]),
});

const discussions = z.strictObject({
  /** The categories in which a stranger's new discussion gets an answer. */
  answer_categories: z.array(name).default([]),
});

const transparency = z.strictObject({
  /** The files that tell reporters about the assistant; its comments link to the first that exists. */
  files: z.array(name).default(['SUPPORT.md']),
  /** Whether the assistant's comments name Sallyport. */
  credit: z.boolean().default(true),
});

const maintainers = z.strictObject({
  /** The language of the digest, and of the summary under a report in another language. */
  language: language.default('en'),
});

const releases = z.strictObject({
  /** Whether a fixed issue is labelled at the merge and closed by the release that contains the fix. */
  close_with_release: z.boolean().default(true),
  /** Whether the end of the release workflow starts a sweep. */
  sweep_after_release_workflow: z.boolean().default(true),
  /** The folder of each package whose tags do not name it, such as `{ svelte = "packages/compiler" }`; `"."` is the whole repository. */
  packages: z.record(name, name).default({}),
});

const findings = z.strictObject({
  /** Whether accepted alerts are also dismissed on pull requests from this repository. */
  pull_requests: z.boolean().default(true),
});

const digest = z.strictObject({
  /** Whether the sweep's digest is also kept in an issue. */
  issue: z.boolean().default(false),
  /** The title of that issue. */
  title: name.default('Triage digest'),
});

/** The issue assistant's tables of config.toml. */
export const issueTables = {
  context: context.prefault({}),
  labels: labels.prefault({}),
  lifecycle: lifecycle.prefault({}),
  forms: forms.prefault({}),
  links: links.prefault({}),
  related: related.prefault({}),
  discussions: discussions.prefault({}),
  transparency: transparency.prefault({}),
  maintainers: maintainers.prefault({}),
  releases: releases.prefault({}),
  findings: findings.prefault({}),
  digest: digest.prefault({}),
};
