import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('papers', '0001_initial'),
        ('taxonomy', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='AgreementPlan',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('share', models.PositiveSmallIntegerField(default=0, help_text='The percentage of figures that two people annotate.')),
                ('project', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='DataPoint',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(max_length=64)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('submitted', 'Submitted'), ('validated', 'Validated'), ('returned', 'Returned'), ('rejected', 'Rejected')], default='draft', max_length=10)),
                ('fingerprint', models.CharField(help_text='Of its evidence. A review holds for one fingerprint.', max_length=32)),
                ('standing', models.CharField(blank=True, choices=[('final', 'Final'), ('waiting', 'Waiting for a second annotator'), ('disputed', 'Waiting for adjudication'), ('superseded', 'Superseded')], help_text='Empty until its sheet is first submitted.', max_length=10)),
                ('leaf', models.CharField(blank=True, max_length=64)),
                ('reason', models.CharField(blank=True, max_length=64)),
                ('claim', models.TextField(blank=True)),
                ('methods', models.TextField(blank=True, help_text="The candidates' names, one a line, the winner first.")),
                ('twin_key', models.CharField(max_length=32)),
                ('sketch', models.TextField(blank=True, help_text="Of the winner's crop when it was submitted, in hexadecimal.")),
                ('kept_winner', models.BooleanField(help_text='Whether the suggestion was taken; None if there was none.', null=True)),
                ('kept_leaf', models.BooleanField(null=True)),
                ('review_note', models.TextField(blank=True)),
                ('review_panel', models.CharField(blank=True, help_text='The panel that the note is pinned to.', max_length=64)),
                ('reviewed_at', models.DateTimeField(null=True)),
                ('reviewed_revision', models.PositiveIntegerField(null=True)),
                ('reviewed_image', models.CharField(blank=True, max_length=80)),
                ('waivers', models.JSONField(default=dict, help_text='The reason for waiving each warning, by gate.')),
                ('self_reviewed', models.BooleanField(default=False)),
                ('passed_first_time', models.BooleanField(help_text='Whether its first verdict approved it unmended.', null=True)),
                ('blind_answer_right', models.BooleanField(help_text='Whether the first reviewer to try picked the winner.', null=True)),
                ('assignee', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('author', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('codebook_version', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='taxonomy.codebookversion')),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='papers.paper')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='data_points', to='accounts.project')),
                ('reviewer', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='GateFailure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('gate', models.CharField(max_length=60)),
                ('blocks', models.BooleanField()),
                ('message', models.TextField()),
                ('data_point', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='gate_failures', to='annotation.datapoint')),
            ],
        ),
        migrations.CreateModel(
            name='Sheet',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('first', 'First'), ('second', 'Second opinion'), ('adjudicated', 'Adjudicated')], default='first', max_length=12)),
                ('standing', models.CharField(choices=[('final', 'Final'), ('waiting', 'Waiting for a second annotator'), ('disputed', 'Waiting for adjudication'), ('superseded', 'Superseded')], default='final', max_length=10)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('submitted', 'Submitted'), ('returned', 'Returned'), ('skipped', 'Skipped')], default='draft', max_length=10)),
                ('skip_reason', models.TextField(blank=True)),
                ('holds_figure', models.BooleanField(default=True, help_text='While true, the queue gives the figure to nobody else.')),
                ('lease_ends_at', models.DateTimeField(help_text='When a draft that was never submitted lets go.', null=True)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('canvas_width', models.FloatField(help_text='A trigger refuses content with a panel that is not within this size.')),
                ('canvas_height', models.FloatField()),
                ('content', models.JSONField()),
                ('measurements', models.JSONField(default=dict, help_text='Of its crops, by the gates. See `annotation.pixels`.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('active_at', models.DateTimeField(default=django.utils.timezone.now)),
                ('seconds_worked', models.FloatField(default=0)),
                ('submitted_at', models.DateTimeField(null=True)),
                ('submitted_revision', models.PositiveIntegerField(null=True)),
                ('panels_proposed', models.PositiveSmallIntegerField(default=0)),
                ('panels_kept', models.PositiveSmallIntegerField(default=0, help_text='Of those proposed, as last submitted.')),
                ('example_sizes', models.TextField(blank=True, help_text='The panels in each example when submitted, between spaces.')),
                ('author', models.ForeignKey(help_text='None if generated or adjudicated.', null=True, on_delete=django.db.models.deletion.PROTECT, related_name='sheets', to=settings.AUTH_USER_MODEL)),
                ('figure', models.ForeignKey(on_delete=django.db.models.deletion.RESTRICT, related_name='sheets', to='papers.figure')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sheets', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Revision',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('content', models.JSONField()),
                ('save_id', models.CharField(help_text='Chosen by the client, so that a save sent twice counts once.', max_length=64)),
                ('saved_at', models.DateTimeField(auto_now_add=True)),
                ('sheet', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='revisions', to='annotation.sheet')),
            ],
        ),
        migrations.AddField(
            model_name='datapoint',
            name='sheet',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='data_points', to='annotation.sheet'),
        ),
        migrations.CreateModel(
            name='Case',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('waiting', 'Waiting'), ('disputed', 'Disputed'), ('agreed', 'Agreed'), ('adjudicated', 'Adjudicated')], max_length=12)),
                ('comparison', models.JSONField(help_text='Of the two sheets when both were first in, so independent.', null=True)),
                ('adjudicator', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('figure', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='case', to='papers.figure')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='cases', to='accounts.project')),
            ],
            options={
                'indexes': [models.Index(fields=['project', 'state'], name='annotation__project_8cfd63_idx')],
            },
        ),
        migrations.AddIndex(
            model_name='sheet',
            index=models.Index(fields=['project', 'author', 'state', 'submitted_at', 'seconds_worked', 'panels_proposed', 'panels_kept'], name='annotation__project_7200ba_idx'),
        ),
        migrations.AddIndex(
            model_name='sheet',
            index=models.Index(condition=models.Q(('lease_ends_at__isnull', False)), fields=['lease_ends_at'], name='sheet_leases'),
        ),
        migrations.AddConstraint(
            model_name='sheet',
            constraint=models.UniqueConstraint(models.F('figure'), models.F('author'), name='one_sheet_per_author'),
        ),
        migrations.AddConstraint(
            model_name='sheet',
            constraint=models.UniqueConstraint(models.F('figure'), models.F('kind'), condition=models.Q(('holds_figure', True)), name='one_holder_per_figure'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(models.F('sheet'), models.F('number'), name='one_revision_per_number'),
        ),
        migrations.AddConstraint(
            model_name='revision',
            constraint=models.UniqueConstraint(models.F('sheet'), models.F('save_id'), name='one_revision_per_save'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'state', 'id'], name='annotation__project_0f13db_idx'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'standing', 'state', 'leaf', 'reason', 'paper', 'sheet', 'author', 'reviewer', 'assignee', 'reviewed_at'], name='annotation__project_e865d1_idx'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'leaf', 'standing', 'state', 'author'], name='annotation__project_cef319_idx'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'twin_key', 'state'], name='annotation__project_186219_idx'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'author', 'standing', 'passed_first_time', 'kept_winner', 'kept_leaf'], name='annotation__project_191792_idx'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'reviewer', 'paper'], name='annotation__project_1526df_idx'),
        ),
        migrations.AddIndex(
            model_name='sheet',
            index=models.Index(fields=['project', 'standing', 'example_sizes', 'author', 'submitted_at'], name='annotation__project_824518_idx'),
        ),
        migrations.AddIndex(
            model_name='sheet',
            index=models.Index(fields=['project', 'state'], name='annotation__project_8f3db2_idx'),
        ),
        migrations.AddIndex(
            model_name='datapoint',
            index=models.Index(fields=['project', 'assignee', 'standing', 'state'], name='annotation__project_afb2b2_idx'),
        ),
        migrations.AddConstraint(
            model_name='datapoint',
            constraint=models.UniqueConstraint(models.F('sheet'), models.F('key'), name='one_data_point_per_key'),
        ),
        migrations.AddConstraint(
            model_name='datapoint',
            constraint=models.CheckConstraint(condition=models.Q(('leaf', ''), ('reason', ''), _connector='OR'), name='never_both_leaf_and_reason'),
        ),
        migrations.AddConstraint(
            model_name='datapoint',
            constraint=models.CheckConstraint(condition=models.Q(('leaf', ''), ('reason', ''), ('state__in', ['submitted', 'validated']), _negated=True), name='leaf_or_reason_once_submitted'),
        ),
    ]
