import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        ('jobs', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Document',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('file', models.CharField(max_length=80)),
                ('letters', models.TextField(help_text='Its text as `papers.text.letters` reduces it, for checking quotations.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='accounts.project')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Paper',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='From the hash of its first file, so the same in any installation.', max_length=40)),
                ('title', models.TextField()),
                ('venue', models.CharField(blank=True, max_length=100)),
                ('year', models.PositiveSmallIntegerField(blank=True, null=True)),
                ('task_type', models.CharField(blank=True, help_text="A key of `TASK_TYPES`, or a lab's own words.", max_length=100)),
                ('licence', models.CharField(blank=True, max_length=200)),
                ('side', models.CharField(blank=True, choices=[('train', 'Train'), ('validation', 'Validation'), ('test', 'Test')], help_text='Fixed at its first release.', max_length=10)),
                ('opted_out', models.BooleanField(default=False, help_text='Its authors have asked not to be in releases.')),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='papers', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Figure',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.CharField(max_length=200)),
                ('page', models.PositiveSmallIntegerField(null=True)),
                ('box', models.JSONField()),
                ('caption', models.TextField(blank=True)),
                ('image', models.CharField(help_text='As printed; covers exactly `box`.', max_length=80)),
                ('clean_image', models.CharField(blank=True, help_text='Only where it differs.', max_length=80)),
                ('thumbnail', models.CharField(max_length=80)),
                ('width', models.PositiveIntegerField()),
                ('height', models.PositiveIntegerField()),
                ('proposals', models.JSONField(default=dict)),
                ('inscriptions', models.JSONField(default=dict, help_text='By image file; read when work on the figure starts.')),
                ('score', models.FloatField(help_text="How likely it is a comparison. Orders the annotators' queue.")),
                ('boost', models.PositiveSmallIntegerField(default=0, help_text='Goes before `score` in the queue.')),
                ('boosted_for', models.CharField(blank=True, help_text='The thin leaf that it is likely to fill.', max_length=64)),
                ('triage', models.CharField(choices=[('comparison', 'Comparison'), ('other', 'Not a comparison')], max_length=10)),
                ('annotated_at', models.DateTimeField(help_text='Set while it has a submitted sheet, for the queue to pass.', null=True)),
                ('pinned', models.BooleanField(default=False, help_text="A person's work rests on it, so extraction leaves it alone.")),
                ('looks', models.JSONField(default=dict, help_text="What the gates measure in each proposed panel's crop.")),
                ('document', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='figures', to='papers.document')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='figures', to='accounts.project')),
                ('triaged_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('paper', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='figures', to='papers.paper')),
            ],
        ),
        migrations.AddField(
            model_name='document',
            name='paper',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='documents', to='papers.paper'),
        ),
        migrations.CreateModel(
            name='Passage',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('page', models.PositiveSmallIntegerField()),
                ('box', models.JSONField()),
                ('text', models.TextField()),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='passages', to='papers.document')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('file', models.CharField(max_length=80)),
                ('note', models.TextField(blank=True, help_text='What was left out of a file that was otherwise read.')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('width', models.FloatField()),
                ('height', models.FloatField()),
                ('image', models.CharField(max_length=80)),
                ('document', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='papers.document')),
            ],
            options={
                'ordering': ['number'],
                'constraints': [models.UniqueConstraint(models.F('document'), models.F('number'), name='one_page_per_number')],
            },
        ),
        migrations.AddIndex(
            model_name='paper',
            index=models.Index(condition=models.Q(('opted_out', True)), fields=['project'], name='papers_opted_out'),
        ),
        migrations.AddConstraint(
            model_name='paper',
            constraint=models.UniqueConstraint(models.F('project'), models.F('key'), name='one_paper_per_key'),
        ),
        migrations.AddIndex(
            model_name='figure',
            index=models.Index(fields=['project', 'triage', 'annotated_at', '-boost', '-score', 'id', 'paper', 'triaged_by'], name='figure_queue'),
        ),
        migrations.AddConstraint(
            model_name='document',
            constraint=models.UniqueConstraint(models.F('project'), models.F('file'), name='one_document_per_file'),
        ),
    ]
