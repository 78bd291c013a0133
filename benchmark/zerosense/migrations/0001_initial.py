import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0002_append_only_audit_log'),
        ('jobs', '0001_initial'),
        ('papers', '0001_initial'),
        ('providers', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Suite',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('recipe_json', models.JSONField()),
                ('next_place', models.JSONField(default=list, help_text='Where among its sources a further attempt goes on.')),
                ('font_sha256', models.CharField(blank=True, max_length=64)),
                ('summary_json', models.JSONField(null=True)),
                ('export_file', models.CharField(blank=True, max_length=80)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('export_job', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='jobs.job')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='suites', to='accounts.project')),
            ],
            options={
                'ordering': ['-pk'],
            },
        ),
        migrations.CreateModel(
            name='SourceFile',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('file', models.CharField(max_length=80)),
                ('paper', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='papers.paper')),
                ('suite', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='sources', to='zerosense.suite')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='ReaderRun',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=200)),
                ('reader_json', models.JSONField(help_text='All that is needed to repeat the run, but for the key.')),
                ('upload', models.CharField(blank=True, max_length=80)),
                ('scoring_json', models.JSONField(help_text='Empty for what suits the reader.', null=True)),
                ('result_json', models.JSONField(null=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('connection', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='+', to='providers.connection')),
                ('job', models.OneToOneField(on_delete=django.db.models.deletion.RESTRICT, related_name='+', to='jobs.job')),
                ('suite', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='zerosense.suite')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Pair',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('name', models.TextField()),
                ('dropped', models.PositiveIntegerField(help_text='Words of the source that their box could not hold.')),
                ('text_tokens', models.JSONField(help_text='Of its natural twin, by model family.')),
                ('suite', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pairs', to='zerosense.suite')),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='LeftOut',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.TextField()),
                ('cause', models.TextField()),
                ('suite', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='left_out', to='zerosense.suite')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Twin',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('condition', models.CharField(choices=[('natural', 'Natural'), ('shuffled', 'Shuffled words'), ('zerosense', 'ZeroSense'), ('letters', 'Random letters')], max_length=10)),
                ('text', models.TextField(help_text='Exactly what is drawn.')),
                ('text_tokens', models.JSONField()),
                ('bins', models.JSONField(help_text='How many of its words fall in each bin of probability.')),
                ('draws_json', models.TextField(help_text='Each sampled word, with its probability, pool and relaxations.')),
                ('pair', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='twins', to='zerosense.pair')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.CharField(help_text='Its id in an export.', max_length=40)),
                ('step', models.FloatField()),
                ('side', models.PositiveSmallIntegerField()),
                ('em', models.FloatField(help_text='The mean font size, in pixels.')),
                ('image', models.CharField(max_length=80)),
                ('twin', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='zerosense.twin')),
            ],
            options={
                'ordering': ['pk'],
            },
        ),
        migrations.CreateModel(
            name='Reading',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('status', models.CharField(choices=[('read', 'Read'), ('cut_off', 'Cut off'), ('empty', 'Empty'), ('refused', 'Refused'), ('failed', 'Failed'), ('missing', 'Missing')], max_length=10)),
                ('text', models.TextField(blank=True, help_text='The transcription, or the cause of a failure.')),
                ('accuracy', models.FloatField()),
                ('input_tokens', models.PositiveIntegerField(null=True)),
                ('output_tokens', models.PositiveIntegerField(null=True)),
                ('cost', models.FloatField(default=0, help_text='In US dollars. A cached reply costs nothing.')),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='zerosense.page')),
                ('run', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='readings', to='zerosense.readerrun')),
            ],
            options={
                'indexes': [models.Index(fields=['run', 'accuracy', 'page'], name='zerosense_r_run_id_bcde2f_idx')],
                'constraints': [models.UniqueConstraint(models.F('run'), models.F('page'), name='one_reading_per_page')],
            },
        ),
        migrations.AddConstraint(
            model_name='pair',
            constraint=models.UniqueConstraint(models.F('suite'), models.F('number'), name='one_pair_per_number'),
        ),
    ]
