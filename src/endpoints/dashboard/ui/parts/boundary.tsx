import { Component, type ReactNode } from 'react';
import { messageOf } from '../../../../system/setup-error.js';
import { ProblemNotice } from './notices.js';

/** The boundary at which a page fails: it says why, and the others still work. */
export class Boundary extends Component<{ children: ReactNode }, { failure?: string }> {
  override state: { failure?: string } = {};

  static getDerivedStateFromError(error: unknown): { failure: string } {
    return { failure: messageOf(error) };
  }

  override render(): ReactNode {
    const { failure } = this.state;
    if (failure === undefined) return this.props.children;
    return <ProblemNotice title="This page failed; try reloading it" detail={failure} />;
  }
}
