<verbnetRoles-framenetFEs_RoleMappingData><vncls class="9.7" fnframe="Placing"><roles>
<role fnrole="Agent" vnrole="Agent"/><role fnrole="Theme" vnrole="Theme"/>
</roles></vncls></verbnetRoles-framenetFEs_RoleMappingData>
