import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
    ]

    operations = [
        migrations.CreateModel(
            name='Connection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.CharField(max_length=60, unique=True)),
                ('base_url', models.CharField(max_length=300)),
                ('encrypted_key', models.TextField(blank=True)),
                ('key_variable', models.CharField(blank=True, max_length=80, validators=[django.core.validators.RegexValidator('^[A-Z0-9_]+_API_KEY\\Z', 'Give a name in capitals that ends in _API_KEY.')])),
                ('concurrency', models.PositiveSmallIntegerField(default=4, validators=[django.core.validators.MinValueValidator(1), django.core.validators.MaxValueValidator(128)])),
            ],
            options={
                'ordering': ['name'],
            },
        ),
    ]
