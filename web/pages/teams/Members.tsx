import type { ReactNode } from 'react';
import { Navigate, useNavigate, useParams } from 'react-router';
import type { Action, Field, Identified, Values } from '../../../src/core/actions/action.ts';
import { blockedReason, checkValues, initialValues } from '../../../src/core/actions/form.ts';
import { editMember, inviteMember } from '../../../src/core/actions/members.ts';
import { membersApi, type Member } from '../../../src/core/api/members.ts';
import { MAX_PAGE_SIZE } from '../../../src/core/rules/pagination.ts';
import { webPaths } from '../../../src/core/rules/web-paths.ts';
import { membersView } from '../../../src/core/views/teams.ts';
import { ActionButton } from '../../actions/ActionButton.tsx';
import { usePerform } from '../../actions/use-perform.tsx';
import { useRead } from '../../data/use-read.ts';
import { Form } from '../../forms/Form.tsx';
import { Button, ButtonLink } from '../../kit/Button.tsx';
import { Loaded } from '../../kit/Loaded.tsx';
import { ButtonRow } from '../../kit/Modal.tsx';
import { FormPanel, Page } from '../../kit/Page.tsx';
import { useBolt } from '../../layouts/scopes.tsx';
import { ListPage } from '../../views/List.tsx';

export function Members(): ReactNode {
  const bolt = useBolt();
  const canManage = blockedReason(inviteMember, bolt) === undefined;
  return (
    <ListPage
      view={{
        ...membersView,
        purpose: `Who works on ${bolt.name}, besides its owner ${bolt.customerName}.`,
      }}
      operation={membersApi.list}
      within={{ boltId: bolt.id }}
      linkTo={(member) => (canManage ? webPaths.member(bolt.id, member.id) : undefined)}
      pageOf={({ id }, member) =>
        id === editMember.id ? webPaths.member(bolt.id, member.id) : undefined
      }
      action={
        canManage ? (
          <ButtonLink look="primary" to={webPaths.invite(bolt.id)}>
            {inviteMember.label}
          </ButtonLink>
        ) : (
          <ActionButton action={inviteMember} row={bolt} />
        )
      }
    />
  );
}

const ALL_SITES: Field = { name: 'allSites', label: 'All sites, also future ones', kind: 'switch' };

/** The action's form, with a box to tick for each site in place of a list to type. */
function MemberForm({
  action,
  row,
  limit,
}: {
  readonly action: Action;
  readonly row: Identified;
  readonly limit: Member['sites'];
}): ReactNode {
  const bolt = useBolt();
  const { id: boltId, environments } = bolt;
  const navigate = useNavigate();
  const { perform } = usePerform();
  const onDone = (): void => void navigate(webPaths.members(boltId));
  const boxes = environments.map(({ id, title }) => ({
    id,
    name: `site${id}`,
    label: title,
    kind: 'switch' as const,
  }));
  const ticked = boxes.map(
    ({ id, name }) => [name, limit?.some((site) => site.id === id) ?? false] as const,
  );
  const inputOf = (values: Values): Values => ({
    ...values,
    sites: values.allSites ? '' : boxes.flatMap(({ id, name }) => (values[name] ? id : [])).join(),
  });
  // The list says why.
  if (blockedReason(inviteMember, bolt)) return <Navigate to={webPaths.members(boltId)} replace />;
  return (
    <FormPanel>
      <Form
        initial={{
          ...initialValues(action, row),
          ...Object.fromEntries(ticked),
          allSites: limit === null,
        }}
        fields={({ allSites }) => [
          ...action.fields.filter(({ name }) => name !== 'sites'),
          ALL_SITES,
          ...(allSites ? [] : boxes),
        ]}
        check={(values) => ({
          ...checkValues(action, row, values),
          ...(!values.allSites &&
            !inputOf(values).sites && { allSites: 'Choose at least one site.' }),
        })}
        submit={(values) => perform({ action, row, onDone }, inputOf(values))}
        footer={({ busy }) => (
          <ButtonRow>
            <Button onClick={onDone}>Cancel</Button>
            <Button type="submit" look="primary" busy={busy}>
              {action.label}
            </Button>
          </ButtonRow>
        )}
      />
    </FormPanel>
  );
}

export function InviteMember(): ReactNode {
  const bolt = useBolt();
  return (
    <Page
      title={inviteMember.label}
      purpose={`They get a mail, and have access to ${bolt.name} once they accept.`}
    >
      <MemberForm action={inviteMember} row={bolt} limit={null} />
    </Page>
  );
}

export function EditMember(): ReactNode {
  const { id: boltId } = useBolt();
  const { userId } = useParams();
  const query = useRead(membersApi.list, { boltId, perPage: MAX_PAGE_SIZE });
  const member = query.data?.rows.find(({ id }) => `${id}` === userId);
  return (
    <Loaded query={query}>
      {() =>
        member ? (
          <Page title={editMember.label} purpose={member.email}>
            <MemberForm action={editMember} row={member} limit={member.sites} />
          </Page>
        ) : (
          <Navigate to={webPaths.members(boltId)} replace />
        )
      }
    </Loaded>
  );
}
