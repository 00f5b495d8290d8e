import { actions } from './actions.ts';
import { alerts } from './alerts.ts';
import { collaborators } from './collaborators.ts';
import { comments } from './comments.ts';
import { contents } from './contents.ts';
import { discussions } from './discussions.ts';
import { events } from './events.ts';
import { refs } from './git.ts';
import { issueGraph } from './issue-graph.ts';
import { issueTypes } from './issue-types.ts';
import { issues } from './issues.ts';
import { labels } from './labels.ts';
import { mergedPulls } from './merged-pulls.ts';
import { milestones } from './milestones.ts';
import { protection } from './protection.ts';
import { pulls } from './pulls.ts';
import { reactions } from './reactions.ts';
import { releaseAssets } from './release-assets.ts';
import { releases } from './releases.ts';
import { repository } from './repository.ts';
import { reviews } from './reviews.ts';
import type { Resource } from './route.ts';
import { search } from './search.ts';
import { settings } from './settings.ts';
import { statuses } from './statuses.ts';

export const RESOURCES: readonly Resource[] = [
  actions,
  alerts,
  collaborators,
  comments,
  contents,
  discussions,
  events,
  issueGraph,
  issues,
  issueTypes,
  labels,
  mergedPulls,
  milestones,
  protection,
  pulls,
  reactions,
  refs,
  releaseAssets,
  releases,
  repository,
  reviews,
  search,
  settings,
  statuses,
];
