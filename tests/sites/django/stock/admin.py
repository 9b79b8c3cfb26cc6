from django.contrib import admin

from .models import Part, Supplier

admin.site.register([Part, Supplier])
