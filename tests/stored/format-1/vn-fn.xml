<verbnet-framenet_MappingData><vncls class="9.7" vnmember="stack" fnframe="Placing"/></verbnet-framenet_MappingData>
