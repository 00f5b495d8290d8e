import { type Resource, route } from './route.ts';
import { settingsOf } from './settings.ts';
import { type Repo, user } from './world.ts';

export function repositoryView(repo: Repo) {
  const [owner = '', name] = repo.name.split('/');
  return {
    id: user(repo.name).id,
    name,
    full_name: repo.name,
    owner: { ...user(owner), type: settingsOf(repo).organisation ? 'Organization' : 'User' },
    private: repo.visibility !== 'public',
    visibility: repo.visibility,
    default_branch: repo.defaultBranch,
    html_url: repo.htmlUrl,
    fork: false,
  };
}

export const repository: Resource = {
  routes: [route('get', '/repos/{owner}/{repo}', ({ repo }) => repositoryView(repo))],
};
