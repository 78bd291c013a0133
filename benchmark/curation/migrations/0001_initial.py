import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0002_append_only_audit_log'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Construction',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('source', models.CharField(choices=[('corpus', 'All claims, extracted or annotated'), ('annotated', 'Annotated claims'), ('misfits', 'Claims that no leaf fits')], max_length=10)),
                ('fewest_papers', models.PositiveSmallIntegerField(default=2, help_text='That a word must be judged in, to recur.')),
                ('claims', models.PositiveIntegerField(default=0)),
                ('clustered_claims', models.PositiveIntegerField(default=0)),
                ('atoms', models.PositiveIntegerField(default=0)),
                ('made_at', models.DateTimeField(null=True)),
                ('job', models.ForeignKey(help_text='The latest: finding, or drafting.', on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='constructions', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Proposal',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('head', models.TextField(help_text='The root of its commonest word, by which a later construction knows it again.')),
                ('name', models.TextField()),
                ('definition', models.TextField(blank=True)),
                ('question', models.TextField(blank=True)),
                ('axis', models.CharField(max_length=64)),
                ('drafted_by', models.TextField(blank=True, help_text='The model that drafted its wording, if one did.')),
                ('nearest_leaf', models.CharField(blank=True, help_text='It has some of these words as cues.', max_length=64)),
                ('atoms', models.JSONField(help_text='Pairs of a phrase and its number of claims, the commonest first.')),
                ('evidence', models.JSONField(help_text='Some of its claims, each as `text`, `paper` and `title`.')),
                ('claims', models.PositiveIntegerField()),
                ('papers', models.PositiveIntegerField()),
                ('is_rejected', models.BooleanField(default=False)),
                ('accepted_as', models.CharField(blank=True, help_text='The leaf that it became or joined.', max_length=64)),
                ('accepted_cues', models.JSONField(default=list)),
                ('construction', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='proposals', to='curation.construction')),
                ('decided_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
            ],
            options={
                'ordering': ['-papers', '-claims', 'pk'],
            },
        ),
        migrations.AddConstraint(
            model_name='construction',
            constraint=models.UniqueConstraint(models.F('project'), models.F('source'), name='one_construction_per_source'),
        ),
    ]
