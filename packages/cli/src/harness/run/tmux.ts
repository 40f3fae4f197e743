const FIELDS = [
  '#{pane_id}',
  '#{session_name}:#{window_index}.#{pane_index}',
  '#{&&:#{session_attached},#{&&:#{window_active},#{pane_active}}}',
  '#{pane_current_command}',
  '#{pane_current_path}',
];

/** Without `-u`, tmux replaces tabs and letters outside ASCII unless the locale is UTF-8. */
export const LIST_PANES = ['-u', 'list-panes', '-a', '-F', FIELDS.join('\t')];

export interface Pane {
  id: string;
  /** As the status line shows it and as `-t` takes it, such as "work:2.1". */
  name: string;
  isInView: boolean;
  command: string;
  folder: string;
}

export function panesIn(listing: string): Pane[] {
  return listing.split('\n').map((line) => {
    const [id = '', name = '', inView, command = '', folder = ''] = line.split('\t');
    return { id, name, isInView: inView === '1', command, folder };
  });
}

/**
 * The panes in which a prompt has most likely just been typed, for a harness whose hooks are not told. No sign is
 * certain: the program may run under Node or a shell, or for another folder, and the person may have moved on.
 */
export function likeliestPanes(panes: Pane[], program: string, folder: string | undefined): Pane[] {
  function signsIn(pane: Pane): number {
    const signs = Number(pane.folder === folder) + Number([program, 'node'].includes(pane.command));
    return signs && signs + Number(pane.isInView);
  }
  const most = Math.max(1, ...panes.map(signsIn));
  return panes.filter((pane) => signsIn(pane) === most);
}
