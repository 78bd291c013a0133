import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('accounts', '0001_initial'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Job',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('task', models.CharField(max_length=60)),
                ('queue', models.CharField(choices=[('default', 'Default'), ('models', 'Models'), ('training', 'Training')], max_length=20)),
                ('urgent', models.BooleanField(default=False)),
                ('arguments', models.JSONField(default=dict)),
                ('title', models.TextField()),
                ('state', models.CharField(choices=[('queued', 'Queued'), ('running', 'Running'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='queued', max_length=10)),
                ('done', models.PositiveIntegerField(default=0)),
                ('total', models.PositiveIntegerField(default=0)),
                ('message', models.TextField(blank=True, help_text='The current step, the outcome, or the cause of failure.')),
                ('attempt', models.PositiveIntegerField(default=0, help_text='Only the worker that holds this number may write.')),
                ('crashes', models.PositiveSmallIntegerField(default=0)),
                ('worker', models.CharField(blank=True, max_length=300)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('started_at', models.DateTimeField(null=True)),
                ('heartbeat_at', models.DateTimeField(null=True)),
                ('finished_at', models.DateTimeField(null=True)),
                ('after', models.ManyToManyField(related_name='+', to='jobs.job')),
                ('created_by', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to=settings.AUTH_USER_MODEL)),
                ('project', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='jobs', to='accounts.project')),
            ],
            options={
                'indexes': [models.Index(fields=['state', 'queue'], name='jobs_job_state_092962_idx')],
            },
        ),
        migrations.CreateModel(
            name='WorkerProcess',
            fields=[
                ('name', models.CharField(max_length=300, primary_key=True, serialize=False)),
                ('queue', models.CharField(choices=[('default', 'Default'), ('models', 'Models'), ('training', 'Training')], max_length=20)),
                ('slots', models.PositiveSmallIntegerField()),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('seen_at', models.DateTimeField()),
            ],
        ),
    ]
