import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0002_append_only_audit_log'),
        ('jobs', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='CachedAnswer',
            fields=[
                ('key', models.CharField(help_text='A hash of the whole request.', max_length=64, primary_key=True, serialize=False)),
                ('answer_json', models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name='Adapter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=260)),
                ('base_model', models.CharField(max_length=200)),
                ('processor_options', models.JSONField(default=dict)),
                ('file', models.CharField(help_text='A zip of the weights and their model card.', max_length=80)),
                ('papers', models.JSONField(help_text='The keys of the papers that it was trained on or chosen by.')),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='adapters', to='accounts.project')),
            ],
        ),
        migrations.CreateModel(
            name='Connection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True)),
                ('api', models.CharField(choices=[('openai', 'OpenAI-compatible'), ('anthropic', 'Anthropic Messages'), ('local', 'Transformers, in the worker')], default='openai', max_length=10)),
                ('base_url', models.CharField(blank=True, max_length=300)),
                ('encrypted_key', models.TextField(blank=True)),
                ('key_variable', models.CharField(blank=True, max_length=80, validators=[django.core.validators.RegexValidator('^[A-Z0-9_]+_API_KEY\\Z', 'Give a name in capitals that ends in _API_KEY.')])),
                ('concurrency', models.PositiveSmallIntegerField(default=8, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(128)])),
                ('calls_per_minute', models.PositiveIntegerField(blank=True, null=True, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(1000000)])),
                ('model_names', models.JSONField(default=list, help_text='What the service offered when it was last tested.')),
                ('resting_until', models.FloatField(default=0, help_text="When the service's last Retry-After ends, in Unix time.")),
                ('projects', models.ManyToManyField(blank=True, related_name='+', to='accounts.project')),
            ],
            options={
                'ordering': ['name'],
            },
        ),
        migrations.CreateModel(
            name='Share',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('attempt', models.PositiveIntegerField()),
                ('places', models.PositiveSmallIntegerField()),
                ('renewed_at', models.DateTimeField()),
                ('connection', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shares', to='providers.connection')),
                ('job', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='jobs.job')),
            ],
        ),
    ]
